apiVersion: v2
name: tierline
description: Code review for a Kubernetes cluster's network
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
