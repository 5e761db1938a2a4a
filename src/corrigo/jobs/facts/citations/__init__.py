"""The steps for a draft with citations: what each claim cites is weighed, and open claims are looked up."""
