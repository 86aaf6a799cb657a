"""The ways to start and end a session. They are plain forms, because only a route can set a cookie."""
