"""Keyphrase facets and related documents for Elasticsearch and OpenSearch."""
