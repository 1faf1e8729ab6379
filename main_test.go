package main

import (
	"crypto/tls"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/testpki"
)

func TestCommandLine(t *testing.T) {
	taken := listen(t).Addr().String()
	cases := map[string]struct {
		args []string
		exit int
		want string
	}{
		"Version":          {[]string{"--version"}, 0, "v9.8.7"},
		"UnknownFlag":      {[]string{"--insecure", "--port=1"}, 80, "unknown flag --port"},
		"MTLSIsTheDefault": {nil, 80, "give --tls-certs-dir"},
		"BadSize":          {[]string{"--insecure", "--max-recv-message-size=0"}, 80, "give 1 to 2047 MiB"},
		"NoCertificates":   {[]string{"--address=127.0.0.1:0", "--tls-certs-dir", t.TempDir()}, 1, "cannot load tls.crt and tls.key"},
		"PortInUse":        {[]string{"--insecure", "--address", taken}, 1, "cannot listen at --address"},
		"MetricsPortInUse": {[]string{"--insecure", "--address=127.0.0.1:0", "--metrics-address", taken}, 1, "cannot listen at --metrics-address"},
		"NoOrder":          {[]string{"preview", "example/functions.yaml"}, 1, "no ObjectBucket"},
		"Checked":          {[]string{"check", "example/xr.yaml"}, 0, "1 order, no faults"},
		"Unchanged":        {[]string{"diff", "example/xr.yaml", "example/xr.yaml"}, 0, "No changes"},
		"UnknownFormat":    {[]string{"diff", "a", "b", "--output=html"}, 80, `"text","markdown"`},
	}
	for name, tc := range cases {
		cmd := command(t, tc.args...)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != tc.exit || !strings.Contains(string(out), tc.want) || strings.Count(string(out), "\n") != 1 {
			t.Errorf("%s: got exit %d and %q, want %d and one line with %q", name, cmd.ProcessState.ExitCode(), out, tc.exit, tc.want)
		}
	}
}

func TestHelpNamesEveryKind(t *testing.T) {
	for _, args := range [][]string{{"--help"}, {"check", "--help"}, {"diff", "--help"}, {"preview", "--help"}} {
		out, err := command(t, args...).Output()
		for _, kind := range kinds() {
			if err != nil || !strings.Contains(string(out), kind) {
				t.Errorf("%v does not name %s: %v\n%s", args, kind, err, out)
			}
		}
	}
}

func TestMutualTLS(t *testing.T) {
	ca, address, req := testpki.NewCA(), freeAddress(t), settledRequest()
	serve(t, ca.WriteFolder(t.TempDir()), address)
	anonymous := ca.Client()
	anonymous.GetClientCertificate = nil
	for name, config := range map[string]*tls.Config{"no certificate": anonymous, "a foreign certificate": testpki.NewCA().Client(ca)} {
		if err := callOnce(address, config, req); status.Code(err) != codes.Unavailable {
			t.Errorf("a client with %s got %v, want it refused", name, err)
		}
	}
	if err := callOnce(address, ca.Client(), req); err != nil {
		t.Errorf("Crossplane's certificate is refused: %v", err)
	}
}

func TestServices(t *testing.T) {
	ca, address := testpki.NewCA(), freeAddress(t)
	serve(t, ca.WriteFolder(t.TempDir()), address, "--max-recv-message-size=1")
	conn := dial(address, ca.Client())
	defer conn.Close()

	health, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	if health.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
		t.Errorf("health: %v, %v", health, err)
	}

	stream, err := grpc_reflection_v1.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	_ = stream.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_ListServices{}})
	services, err := stream.Recv()
	for _, name := range []string{fnv1.FunctionRunnerService_ServiceDesc.ServiceName, fnv1beta1.FunctionRunnerService_ServiceDesc.ServiceName} {
		if !strings.Contains(services.String(), name) {
			t.Errorf("reflection does not list %s: %v, %v", name, services, err)
		}
		symbol := &grpc_reflection_v1.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: name}
		_ = stream.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: symbol})
		if file, err := stream.Recv(); file.GetFileDescriptorResponse() == nil {
			t.Errorf("reflection does not describe %s: %v, %v", name, file, err)
		}
	}

	// The two versions are the same on the wire.
	beta := &fnv1.RunFunctionResponse{}
	err = conn.Invoke(t.Context(), fnv1beta1.FunctionRunnerService_RunFunction_FullMethodName, settledRequest(), beta)
	if err != nil || len(beta.GetDesired().GetResources()) == 0 {
		t.Errorf("v1beta1: %v, %v", beta, err)
	}

	if err := call(conn, settledRequest(spec("padding: "+strings.Repeat("x", 1<<20)))); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("a request over the limit got %v", err)
	}
	err = call(conn, settledRequest(spec("deep: "+strings.Repeat("[", 500)+strings.Repeat("]", 500))))
	if !strings.Contains(status.Convert(err).Message(), "at most 100 deep") {
		t.Errorf("a deeply nested request got %v", err)
	}
	if err := call(conn, settledRequest()); err != nil {
		t.Errorf("after the refusals: %v", err)
	}
}

func TestMetricsAndLogs(t *testing.T) {
	const secret = "s3cr3t"
	good, bad := proto.CloneOf(settledRequest()), settledRequest(spec(`costCenter: x`), (*simulator.Cluster).Recreate)
	key := &fnv1.CredentialData{Data: map[string][]byte{"key": []byte(secret)}}
	good.Credentials = map[string]*fnv1.Credentials{"aws": {Source: &fnv1.Credentials_CredentialData{CredentialData: key}}}
	good.Observed.Resources["bucket"].ConnectionDetails = map[string][]byte{"key": []byte(secret)}

	for debug, wantLines := range map[bool]int{false: 1, true: 2} {
		ca, address, metrics := testpki.NewCA(), freeAddress(t), freeAddress(t)
		p := serve(t, ca.WriteFolder(t.TempDir()), address, "--metrics-address", metrics, "--debug="+strconv.FormatBool(debug))
		if callOnce(address, ca.Client(), good) != nil || callOnce(address, ca.Client(), bad) == nil {
			t.Fatal("want one order composed and one refused")
		}
		get(t, "http://"+metrics+"/healthz")
		page := get(t, "http://"+metrics+"/metrics")
		const handled = `grpc_server_handled_total{grpc_code="OK",grpc_method="RunFunction",`
		for _, want := range []string{
			`objectbucket_function_runs_total{kind="ObjectBucket",outcome="composed",reason="Available"} 1`,
			`objectbucket_function_runs_total{kind="ObjectBucket",outcome="fatal",reason="InvalidOrder"} 1`,
			handled + `grpc_service="apiextensions.fn.proto.v1.FunctionRunnerService",grpc_type="unary"} 2`,
			handled + `grpc_service="apiextensions.fn.proto.v1beta1.FunctionRunnerService",grpc_type="unary"} 0`,
		} {
			if !strings.Contains(page, want) || strings.Contains(page, "reports") {
				t.Errorf("want %s, and no order's name, in:\n%s", want, page)
			}
		}
		p.terminate(t)
		if log := p.logged(); strings.Count(log, `"team-a/reports"`) != wantLines || strings.Contains(log, secret) {
			t.Errorf("with --debug=%t, want %d lines that name the order and no secret:\n%s", debug, wantLines, log)
		}
	}
}

func get(t *testing.T, url string) string {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	rsp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer rsp.Body.Close()
	body, err := io.ReadAll(rsp.Body)
	if err != nil || rsp.StatusCode != http.StatusOK {
		t.Fatalf("GET %s: %s, %v", url, rsp.Status, err)
	}
	return string(body)
}

func TestDrainLosesNoRequest(t *testing.T) {
	ca, address := testpki.NewCA(), freeAddress(t)
	certs := ca.WriteFolder(t.TempDir())
	// Slow requests, so that the signal finds some in flight.
	req := settledRequest(platform("tenants: [" + strings.Repeat("{namespaces: [other], namePrefix: a},", 500) + "]"))
	conn := dial(address, ca.Client())
	defer conn.Close()

	p := serve(t, certs, address)
	// Crossplane, too, waits for a server.
	awaitCalls, stop := load(t, func() error { return call(conn, req, grpc.WaitForReady(true)) })
	defer stop()
	for range 3 {
		awaitCalls()
		p.terminate(t)
		p = serve(t, certs, address)
	}
	awaitCalls()
}

func TestRotationLosesNoRequest(t *testing.T) {
	old, next, address, req := testpki.NewCA(), testpki.NewCA(), freeAddress(t), settledRequest()
	certs := filepath.Join(t.TempDir(), "certs")
	// The kubelet, too, swaps a link.
	mount := func(dir string) {
		if os.Symlink(dir, certs+".new") != nil || os.Rename(certs+".new", certs) != nil {
			t.Fatal("cannot swap the certificates")
		}
	}
	mount(old.WriteFolder(t.TempDir(), next))
	p := serve(t, certs, address)
	if err := callOnce(address, old.Client(), req); err != nil {
		t.Fatal(err)
	}

	client := next.Client(old)
	awaitCalls, stop := load(t, func() error { return callOnce(address, client, req) })
	defer stop()
	awaitCalls()
	mount(next.WriteFolder(t.TempDir()))
	awaitCalls()
	for _, file := range []string{"ca.crt", "tls.key"} {
		broken := old.WriteFolder(t.TempDir())
		if err := os.WriteFile(filepath.Join(broken, file), []byte("broken"), 0o600); err != nil {
			t.Fatal(err)
		}
		mount(broken)
		awaitCalls()
	}

	if err := callOnce(address, next.Client(), req); err != nil {
		t.Errorf("the server does not show its new certificate: %v", err)
	}
	if callOnce(address, old.Client(next), req) == nil {
		t.Error("the server still trusts the old CA")
	}
	if !strings.Contains(p.logged(), "Keeping the previous certificates") {
		t.Errorf("the broken rotation is not logged:\n%s", p.logged())
	}
}
