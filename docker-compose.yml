# Elasticsearch for trying kephex-es, without security and therefore on loopback only:
#
#   docker compose up --detach --wait
#   kephex demo --url http://localhost:9200
services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.3.0
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - indices:/usr/share/elasticsearch/data
    environment:
      ES_JAVA_OPTS: -Xms1g -Xmx1g
      discovery.type: single-node
      xpack.security.enabled: "false"
      # The defaults are percentages, which stop writes on a laptop that still has tens of gigabytes free.
      cluster.routing.allocation.disk.watermark.low: 1gb
      cluster.routing.allocation.disk.watermark.high: 500mb
      cluster.routing.allocation.disk.watermark.flood_stage: 200mb
    healthcheck:
      test: curl --fail --silent "localhost:9200/_cluster/health?wait_for_status=yellow&timeout=2s"
      interval: 3s
      retries: 60

volumes:
  indices:
