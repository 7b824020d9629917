# A cluster of hubs. docs/kubernetes.md shows the overlay that names your image,
# and the two Secrets that you must make.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sortie
labels:
  - pairs:
      app.kubernetes.io/name: sortie
    includeSelectors: true
resources:
  - namespace.yaml
  - deployment.yaml
  - budget.yaml
# The map's name follows its content, so a change of settings is a rolling update.
configMapGenerator:
  - name: sortie-settings
    files:
      - hubd.toml
