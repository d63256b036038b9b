//go:build live

package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/testutil/modeltest"
)

func ciFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../docs/ci/" + name)
	must(t, err)
	return string(data)
}

// ciWorkspace has three cases, and claude with a scripted model.
func ciWorkspace(t *testing.T) *workspace {
	t.Helper()
	w, _, _ := withModel(t, "claude", newUser)
	w.skill("scripts/make.py", nosyScript)
	for i := range 3 {
		w.write(fmt.Sprintf("verify.cases/%d.json", i), `{"skill_path": "../demo", "demand": "Show it."}`)
	}
	return w
}

// TestLiveWorkflow lints the workflow, and runs its lines that call this program.
func TestLiveWorkflow(t *testing.T) {
	if !modeltest.Isolated(t) {
		return
	}
	w := ciWorkspace(t)
	text := ciFile(t, "github-actions.yml")
	w.write("workflow.yml", text)
	w.runOther("actionlint", "workflow.yml")

	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	must(t, yaml.Unmarshal([]byte(text), &workflow))
	run := func(job string, env ...string) {
		env = append(env, "RUNNER_TEMP="+w.dir+"/temp", "GITHUB_STEP_SUMMARY="+w.dir+"/"+job+".md")
		for _, step := range workflow.Jobs[job].Steps {
			if step.Name != "" {
				w.runOther("env", append(env, "bash", "-ec", step.Run)...)
			}
		}
	}
	must(t, os.MkdirAll(w.dir+"/temp/shards", 0o755))
	for i := range 4 {
		run("shard", fmt.Sprintf("SHARD=%d/4", i))
		must(t, os.Rename(w.dir+"/temp/results", fmt.Sprint(w.dir, "/temp/shards/results-", i)))
	}
	run("merge")
	if text := w.read("merge.md"); !strings.Contains(text, "3 cases: 3 pass") {
		t.Errorf("the summary: %s", text)
	}
}

// TestLiveKubernetes gives the manifests to a real API server, and runs their commands as its pods would.
func TestLiveKubernetes(t *testing.T) {
	if !modeltest.Isolated(t) {
		return
	}
	w := ciWorkspace(t)
	post := w.apiServer()
	collections := map[string]string{
		"Job":                   "/apis/batch/v1/namespaces/default/jobs",
		"PersistentVolumeClaim": "/api/v1/namespaces/default/persistentvolumeclaims",
	}
	for document := range strings.SplitSeq(ciFile(t, "kubernetes.yaml"), "\n---\n") {
		var object struct {
			Kind string
			Spec struct {
				Completions int
				Template    struct {
					Spec struct{ Containers []struct{ Command []string } }
				}
			}
		}
		must(t, yaml.Unmarshal([]byte(document), &object))
		status, body := post(collections[object.Kind], document)
		// A field that the server dropped in silence would be no retry limit.
		lostLimit := object.Spec.Completions > 0 && !strings.Contains(body, `"backoffLimitPerIndex":2`)
		if status != http.StatusCreated || lostLimit {
			t.Fatalf("%s: %d %s", object.Kind, status, body)
		}
		for _, container := range object.Spec.Template.Spec.Containers {
			line := strings.ReplaceAll(container.Command[2], " /results", " results")
			for index := range max(1, object.Spec.Completions) {
				w.runOther("env", fmt.Sprint("JOB_COMPLETION_INDEX=", index), "sh", "-c", line)
			}
		}
	}
	if !strings.Contains(w.read("results/index.html"), "3 cases: 3 pass") {
		t.Error("the merged page does not have the three cases")
	}
}

// apiServer starts etcd and kube-apiserver, and returns a function that creates an object with strict validation.
func (w *workspace) apiServer() (post func(path, manifest string) (int, string)) {
	w.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(w, err)
	block := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	w.write("key.pem", string(pem.EncodeToMemory(block)))
	w.write("tokens.csv", "test-token,admin,1,system:masters\n")
	for _, line := range []string{
		"etcd --data-dir etcd --unsafe-no-fsync",
		`kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --token-auth-file tokens.csv
			--bind-address 127.0.0.1 --advertise-address 127.0.0.1
			--endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24
			--service-account-key-file key.pem --service-account-signing-key-file key.pem
			--service-account-issuer https://localhost`,
	} {
		argv := strings.Fields(line)
		cmd := exec.CommandContext(w.Context(), argv[0], argv[1:]...)
		cmd.Dir = w.dir
		must(w, cmd.Start())
		w.Cleanup(func() { _ = cmd.Wait() })
	}
	selfSigned := &tls.Config{InsecureSkipVerify: true}
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: selfSigned}}
	send := func(method, path, body string) (int, string) {
		request, err := http.NewRequest(method, "https://127.0.0.1:6443"+path, strings.NewReader(body))
		must(w, err)
		request.Header = http.Header{"Authorization": {"Bearer test-token"}, "Content-Type": {"application/yaml"}}
		response, err := client.Do(request)
		if err != nil {
			return 0, err.Error()
		}
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(text)
	}
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		status, text := send(http.MethodGet, "/api/v1/namespaces/default", "")
		if status == http.StatusOK {
			break
		}
		if time.Now().After(deadline) {
			w.Fatalf("the API server did not start: %s", text)
		}
	}
	return func(path, manifest string) (int, string) {
		return send(http.MethodPost, path+"?fieldValidation=Strict", manifest)
	}
}
