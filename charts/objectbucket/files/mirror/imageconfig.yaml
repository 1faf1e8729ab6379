# Only the pulls are redirected. The packages keep their names, so the
# Composition's functionRef still matches.
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata:
  name: mirror-objectbucket
spec:
  matchImages:
    - prefix: {{ $p.registry }}
  rewriteImage:
    prefix: mirror.example.com/platform
---
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata:
  name: mirror-crossplane
spec:
  matchImages:
    - prefix: xpkg.crossplane.io
  rewriteImage:
    prefix: mirror.example.com
