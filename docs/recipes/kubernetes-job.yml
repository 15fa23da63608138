# Builds the specs under specs/ on a shared volume into site/ beside them, in four shards.
apiVersion: batch/v1
kind: Job
metadata:
  name: reports
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0 # a faulty spec fails again, and must not stop the other shards
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: reportgen
          image: golang:1.26
          workingDir: /course
          env:
            - name: REPORTGEN
              value: github.com/reportgen/reportgen/cmd/reportgen@latest
          command: [sh, -ec]
          args:
            # Kubernetes counts from 0, and --shard from 1.
            - |
              go install "$REPORTGEN"
              reportgen -c specs -o site --shard "$((JOB_COMPLETION_INDEX + 1))/4"
          volumeMounts:
            - {name: course, mountPath: /course}
      volumes:
        - name: course
          persistentVolumeClaim: {claimName: course} # ReadWriteMany
