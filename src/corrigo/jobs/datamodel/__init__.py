"""A knowledge-graph model from one wide table or several related ones, reviewed against their rows."""

from corrigo.jobs.datamodel.job import datamodel

__all__ = ["datamodel"]
