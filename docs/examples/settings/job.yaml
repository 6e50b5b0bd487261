apiVersion: batch/v1
kind: Job
metadata: {name: reindex}
spec:
  backoffLimit: 5 # a mistake on purpose: the waits alone outlast the deadline
  activeDeadlineSeconds: 120
  template:
    spec:
      restartPolicy: Never
      containers: [{name: reindex, image: reindex}]
