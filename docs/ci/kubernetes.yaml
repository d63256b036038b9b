# A suite in 8 shards, on Kubernetes 1.33 or newer. The image is yours to build:
# it needs this tool, python3 with venv, git, the agent's CLI, and your skills
# and cases in /src. The Secret "agent" holds the agent's key variable.
#
#   kubectl apply -f kubernetes.yaml
#   kubectl get job verify-skills --watch        # until it is Complete or Failed
#   kubectl patch job merge-results -p '{"spec": {"suspend": false}}'
#   kubectl logs --follow job/merge-results
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: verify-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: verify-skills
spec:
  completionMode: Indexed
  completions: 8 # the N of --shard below
  parallelism: 4
  # A shard that is run again repeats only the cases that have no pass or fail.
  backoffLimitPerIndex: 2
  # Two pods must not write one shard's results at once.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - action: Ignore # an eviction uses up no retry
        onPodConditions:
          - type: DisruptionTarget
      - action: FailJob # invalid input, which no retry mends
        onExitCodes: {containerName: verify, operator: In, values: [3]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: verify
          image: example.com/your/skills:latest
          workingDir: /src
          command:
            - sh
            - -c
            - exec skill-publish-verify suite verify.cases --agent claude --max-cost 10 --shard "$JOB_COMPLETION_INDEX/8" --out /results
          envFrom:
            - secretRef: {name: agent}
          resources:
            requests: {cpu: "1", memory: 2Gi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: verify-results}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: merge-results
spec:
  suspend: true
  backoffLimit: 0 # its exit code is the suite's verdict
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: merge
          image: example.com/your/skills:latest
          command:
            - sh
            - -c
            - exec skill-publish-verify merge /results --html /results/index.html --junit /results/junit.xml
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: verify-results}
