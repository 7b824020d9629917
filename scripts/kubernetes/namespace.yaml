apiVersion: v1
kind: Namespace
metadata:
  name: sortie
  labels:
    # No stricter level allows the host's network, or a directory of the host.
    pod-security.kubernetes.io/enforce: privileged
