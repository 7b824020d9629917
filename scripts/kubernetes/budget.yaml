# A hub that leaves needs another to take its matches, so they leave one at a time.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sortie
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: sortie
