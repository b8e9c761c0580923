repo:
  namespace: ompxray
  api: v2.2
