from tests.support.scenes import scripted_chat

__all__ = ["scripted_chat"]
