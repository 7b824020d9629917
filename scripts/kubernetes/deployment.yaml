# Not a DaemonSet: `kubectl drain` would leave that running, with its matches.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sortie
spec:
  replicas: 2
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      # A node has room for one hub, so the old one goes before the new one comes.
      maxSurge: 0
      maxUnavailable: 1
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: hub
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      nodeSelector:
        kubernetes.io/os: linux
      automountServiceAccountToken: false
      # A Service called sortie would add SORTIE_ variables.
      enableServiceLinks: false
      # The drain's timeout, and time for the rooms that remain to save.
      terminationGracePeriodSeconds: 150
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # The kubelet makes a host's directory for root, whatever fsGroup says.
        - name: chown
          image: localhost/sortie
          imagePullPolicy: IfNotPresent
          command: [hub-init, chown, "65532", /var/lib/sortie]
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: { cpu: 10m, memory: 64Mi }
            limits: { memory: 64Mi }
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL], add: [CHOWN] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/sortie }
      containers:
        - name: hub
          image: localhost/sortie
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          env:
            - name: SORTIE_DATABASE
              valueFrom: { secretKeyRef: { name: sortie-database, key: url } }
            - name: SORTIE_NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
            - name: SORTIE_CLUSTER_ADDRESS
              valueFrom: { fieldRef: { fieldPath: status.hostIP } }
            - { name: SORTIE_CONFIG, value: /etc/sortie/settings/hubd.toml }
            - { name: SORTIE_TLS_CERT, value: /etc/sortie/tls/tls.crt }
            - { name: SORTIE_TLS_KEY, value: /etc/sortie/tls/tls.key }
            # Metrics have no password, and a hub's node faces the Internet.
            - { name: SORTIE_METRICS_LISTEN, value: "127.0.0.1:9242" }
          ports:
            # The scheduler gives a host's port to one pod, hence one hub a node.
            - { name: hub, containerPort: 4242, hostPort: 4242 }
          # There is no liveness probe, which would kill every room along with a
          # stuck hub. hub-init replaces the hub alone.
          startupProbe:
            httpGet: { host: 127.0.0.1, port: 9242, path: /healthz }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: { host: 127.0.0.1, port: 9242, path: /readyz }
            periodSeconds: 2
            timeoutSeconds: 5
          lifecycle:
            preStop:
              exec:
                command: [hubctl, drain, --timeout, 2m]
          # There is no limit on CPU: throttling would stall every room at once.
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/sortie }
            - { name: tmp, mountPath: /tmp }
            - { name: settings, mountPath: /etc/sortie/settings, readOnly: true }
            - { name: tls, mountPath: /etc/sortie/tls, readOnly: true }
      volumes:
        # On the node, so that replays, unstored results and saved matches outlast the pod.
        - name: data
          hostPath: { path: /var/lib/sortie-kubernetes, type: DirectoryOrCreate }
        - name: tmp
          emptyDir: { sizeLimit: 256Mi }
        - name: settings
          configMap: { name: sortie-settings }
        - name: tls
          secret: { secretName: sortie-tls, defaultMode: 0440 }
