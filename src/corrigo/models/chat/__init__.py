"""Chat models: hosted ones, Ollama, plain functions and LangChain models, behind one protocol."""

from corrigo.models.chat.calling import Chat
from corrigo.models.chat.choosing import Model, chat_model
from corrigo.models.chat.protocol import ChatModel, Message, Reply, Request, tagged

__all__ = ["Chat", "ChatModel", "Message", "Model", "Reply", "Request", "chat_model", "tagged"]
