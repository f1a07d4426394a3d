# The Tierline agent. It only reads the cluster, and its token can only report on it.
#
# Set the image and TIERLINE_SERVER below, apply this file, and give the agent its token:
#   kubectl -n tierline-agent create secret generic tierline-agent --from-file=token=agent.token
# If a private CA signed the server's certificate, set NODE_EXTRA_CA_CERTS below, and:
#   kubectl -n tierline-agent create configmap tierline-agent-ca --from-file=ca.crt
#
# The Helm chart takes the agent's rights from the ClusterRole here.
apiVersion: v1
kind: Namespace
metadata:
  name: tierline-agent
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tierline-agent
  namespace: tierline-agent
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tierline-agent
rules:
  - apiGroups: ['']
    resources: [namespaces, nodes, pods, services, serviceaccounts, replicationcontrollers]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets, replicasets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list, watch]
  - apiGroups: [apps.openshift.io]
    resources: [deploymentconfigs]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list, watch]
  - apiGroups: [policy.networking.k8s.io]
    resources: [adminnetworkpolicies, baselineadminnetworkpolicies, clusternetworkpolicies]
    verbs: [list, watch]
  - apiGroups: [k8s.ovn.org]
    resources: [egressfirewalls, userdefinednetworks, clusteruserdefinednetworks]
    verbs: [list, watch]
  # These say which connections the cluster needs. Only their names, backends and selectors are sent.
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [grpcroutes, httproutes, referencegrants, tcproutes, tlsroutes, udproutes]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list, watch]
  - apiGroups: [monitoring.coreos.com]
    resources: [servicemonitors, podmonitors]
    verbs: [list, watch]
  # These are not modelled. Only their names are sent, so that answers can say what they leave out.
  - apiGroups: [k8s.ovn.org]
    resources: [adminpolicybasedexternalroutes, clusternetworkconnects, egressips, egressservices, routeadvertisements]
    verbs: [list, watch]
  - apiGroups: [k8s.cni.cncf.io]
    resources: [multi-networkpolicies]
    verbs: [list, watch]
  - apiGroups: [ingressnodefirewall.openshift.io]
    resources: [ingressnodefirewalls]
    verbs: [list, watch]
  - apiGroups: [security.istio.io]
    resources: [authorizationpolicies]
    verbs: [list, watch]
  - apiGroups: [cilium.io]
    resources: [ciliumnetworkpolicies, ciliumclusterwidenetworkpolicies]
    verbs: [list, watch]
  - apiGroups: [crd.projectcalico.org]
    resources: [networkpolicies, globalnetworkpolicies]
    verbs: [list, watch]
  - apiGroups: [crd.antrea.io]
    resources: [networkpolicies, clusternetworkpolicies]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: tierline-agent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: tierline-agent
subjects:
  - kind: ServiceAccount
    name: tierline-agent
    namespace: tierline-agent
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tierline-agent
  namespace: tierline-agent
spec:
  # Two agents would keep making each other send the whole cluster again.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: tierline-agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tierline-agent
    spec:
      serviceAccountName: tierline-agent
      enableServiceLinks: false
      # No user is named, so that OpenShift can pick one from the namespace's range.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: agent
          # Built from this project's Dockerfile.
          image: registry.example.com/tierline:0.2.0
          args: [agent]
          env:
            - name: TIERLINE_SERVER
              value: https://tierline.example.com
            - name: TIERLINE_TOKEN
              valueFrom:
                secretKeyRef:
                  name: tierline-agent
                  key: token
            - name: NODE_EXTRA_CA_CERTS
              value: '' # or /etc/tierline/ca/ca.crt
          volumeMounts:
            - name: ca
              mountPath: /etc/tierline/ca
              readOnly: true
          resources:
            requests:
              cpu: 50m
              memory: 256Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: ca
          configMap:
            name: tierline-agent-ca
            optional: true
