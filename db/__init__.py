"""The ticket database: tables, scoped queries and every state change."""
