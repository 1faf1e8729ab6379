package cluster

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// PublishTrialImages serves the images that deploy/minio/trial names. They are made of conda-forge's programs.
func (c *Cluster) PublishTrialImages() {
	c.push(ImageIn("server.yaml"), newImage(waitForever, withPrograms("minio", "mc")))
	c.push(ImageIn("application.yaml"), newImage(waitForever, withPrograms("rclone")))
}

// PublishKubectl serves conda-forge's kubectl under the name of the image that the chart's Job runs.
func (c *Cluster) PublishKubectl() {
	values := project.Objects(project.Text("charts/objectbucket/values.yaml"))[0]
	content := withPrograms("kubectl")
	// The published image has no shell either.
	delete(content, "bin/sh")
	c.push(pbstruct.Text(values, "kubectlImage"), newImage([]string{"kubectl"}, content))
}

// ImageIn returns the image in a file of deploy/minio/trial.
func ImageIn(file string) string {
	return regexp.MustCompile(`image: (\S+)`).FindStringSubmatch(project.Text(project.Deploy, "minio/trial", file))[1]
}

// withPrograms returns the files of a shell and some programs. A Go program needs no library, but may need the loader.
func withPrograms(names ...string) files {
	// mc asks who it is.
	content := files{"bin/sh": program("busybox"), "etc/passwd": []byte("nonroot:x:65532:65532::/:/bin/sh\n")}
	for _, name := range names {
		binary := program(name)
		content["bin/"+filepath.Base(name)] = binary
		if section := project.Must(elf.NewFile(bytes.NewReader(binary))).Section(".interp"); section != nil {
			loader := strings.TrimRight(string(project.Must(section.Data())), "\x00")
			content[strings.TrimPrefix(loader, "/")] = project.Must(os.ReadFile(loader))
		}
	}
	return content
}
