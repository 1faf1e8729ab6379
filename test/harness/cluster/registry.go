package cluster

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/cgi" //nolint:gosec // It serves only the test's own repositories, with no route out.
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// Inside the cluster, these names lead to the node. So deploy/ and the manual's commands need no edit.
const (
	privateRegistry = "registry.example.com"
	publicRegistry  = "xpkg.crossplane.io"
	chartRepository = "charts.crossplane.io"
	sourceServer    = "raw.githubusercontent.com"
	releaseServer   = "github.com"
	testRegistry    = "images.test"
	// GitServer serves the repositories in GitFolder.
	GitServer = "git.example.com"
)

var servedHosts = []string{
	privateRegistry, publicRegistry, chartRepository, sourceServer, releaseServer, testRegistry, GitServer,
	"ghcr.io", "registry-1.docker.io", "registry.k8s.io",
}

// login is the one that the private registry accepts.
var login = base64.StdEncoding.EncodeToString([]byte("puller:" + rand.Text()))

// DockerConfig returns a Docker configuration with the login for our packages.
func DockerConfig() string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, privateRegistry, login)
}

// startRegistry starts one registry. Images are pushed to it on loopback, and pulled from it with TLS.
func (c *Cluster) startRegistry() {
	c.Registry = project.StartRegistry()
	images, routes := c.Registry.Config.Handler, http.NewServeMux()
	routes.Handle("/", images)
	routes.Handle(chartRepository+"/", http.StripPrefix("/stable", http.FileServer(http.Dir(chartFolder))))
	routes.Handle(sourceServer+"/", http.FileServer(http.Dir(sourceFolder)))
	routes.Handle(releaseServer+"/", http.FileServer(http.Dir(sourceFolder)))
	routes.Handle(GitServer+"/", &cgi.Handler{
		Path: project.Must(exec.LookPath("git")), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + GitFolder, "GIT_HTTP_EXPORT_ALL=1"},
	})
	routes.HandleFunc(privateRegistry+"/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Basic "+login {
			w.Header().Set("WWW-Authenticate", `Basic realm="registry"`)
			http.Error(w, "this registry needs a login", http.StatusUnauthorized)
			return
		}
		images.ServeHTTP(w, r)
	})

	server := httptest.NewUnstartedServer(routes)
	project.Check(server.Listener.Close())
	server.Listener = project.Must(new(net.ListenConfig).Listen(context.Background(), "tcp", nodeAddress+":443"))
	server.TLS = &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{project.Must(tls.X509KeyPair(c.CA.Issue(servedHosts...)))}}
	server.StartTLS()

	c.push(BusyboxImage, busybox())
	c.push(dnsImage, newImage([]string{"/coredns"}, files{"coredns": program("coredns")}))
}

const (
	chartFolder  = configFolder + "/charts"
	sourceFolder = configFolder + "/sources"
	// GitFolder has what GitServer serves.
	GitFolder = configFolder + "/git"
)

// PublishCrossplane serves Crossplane's chart and image.
func (c *Cluster) PublishCrossplane() {
	source, version := project.CrossplaneCluster(), project.CrossplaneVersion()
	content := files{"bin/crossplane": program("crossplane-core"), "etc/ssl/certs/ca-certificates.crt": c.CA.PEM}
	for _, pattern := range []string{"crds/*.yaml", "webhookconfigurations/*.yaml"} {
		for _, file := range project.Must(filepath.Glob(filepath.Join(source, pattern))) {
			content[strings.TrimPrefix(file, source+"/")] = project.Must(os.ReadFile(file))
		}
	}
	c.push(publicRegistry+"/crossplane/crossplane:"+version, newImage([]string{"crossplane"}, content))

	number := strings.TrimPrefix(version, "v")
	project.Must(project.Run("", project.Tool("helm"), "package", filepath.Join(source, "charts/crossplane"),
		"--version", number, "--app-version", number, "--destination", chartFolder))
	project.Must(project.Run("", project.Tool("helm"), "repo", "index", chartFolder))
}

// PublishStandIns serves stand-ins for the AWS provider's packages. Their pods only wait. StartStandIn does their work.
func (c *Cluster) PublishStandIns() {
	c.Registry.Runtime = save(busybox())
	c.Registry.PushProviderStandIns()
}
