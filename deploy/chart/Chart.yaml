apiVersion: v2
name: tierline
description: Code review for a Kubernetes cluster's network
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.27.0-0'
