apiVersion: v1
kind: ResourceQuota
metadata:
  name: objectbuckets
spec:
  hard:
    count/objectbuckets.{{ $p.group }}: "20"
