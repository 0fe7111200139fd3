apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway-operator
  namespace: slipway-system
spec:
  # One leads, and the other stands by.
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: slipway-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: slipway-operator
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8888"
    spec:
      serviceAccountName: slipway-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: slipway-operator
      containers:
        - name: operator
          image: slipway
          args: [operator, --host=0.0.0.0]
          # There is no default target, so the pods wait for this Secret: SLIPWAY_URL, and a server's SLIPWAY_TOKEN.
          envFrom:
            - secretRef: { name: slipway-target }
          ports:
            - { name: metrics, containerPort: 8888 }
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
