"""From a faulty claim to the edits that may mend it, each graded by how safe it is."""
