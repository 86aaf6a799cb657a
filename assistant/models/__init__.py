"""Models behind one interface: messages and tools in, streamed text and tool calls out."""
