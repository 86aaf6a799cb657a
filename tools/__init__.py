"""What a model may call, and the pipeline that every call goes through."""
