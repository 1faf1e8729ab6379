package system

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/test/project"
)

// A step is one line of the demo, with the manual's commands for it.
type step struct {
	line string
	from []project.Markdown
	// shows is whether the user sees what the last command prints.
	shows bool
}

func story() []step {
	install, own := project.Page("install.md"), project.Page("minio.md").Section("Install on your own cluster")
	parts := func(all ...project.Markdown) []project.Markdown { return all }
	return []step{
		{line: "The platform team installs Crossplane from its chart.", from: parts(install.Section("2. Install Crossplane"))},
		{line: "It installs the function, the MinIO provider and the ObjectBucket API.", from: parts(install.Section("3. Install the packages"))},
		{line: "It starts a MinIO server, and gives the provider a user there.", from: parts(own.Subsection("Start a server"), own.Subsection("Give the provider a user"))},
		{line: "It applies the settings.", from: parts(install.Section("4. Apply the settings"))},
		{line: "One TenantNamespace gives team-a its namespace, with a quota, policies and rights.", from: parts(WithTenantNamespace.Steps()), shows: true},
		{line: "The team orders a bucket, with a key for its application.", from: parts(own.Subsection("Order a bucket")), shows: true},
		{line: "The application has only envFrom, and runs under Pod Security restricted. It writes an object and reads it back.", from: parts(own.Subsection("Run an application")), shows: true},
	}
}

// TellStory follows docs/minio.md from an empty cluster to a running application, and writes a line for each step.
func (p *Platform) TellStory(out io.Writer) error {
	p.PublishTrialImages()
	if err := p.publish(MinIO); err != nil {
		return err
	}
	for _, s := range story() {
		fmt.Fprintln(out, "==", s.line)
		var blocks []string
		for _, part := range s.from {
			blocks = append(blocks, part.Blocks("sh")...)
		}
		script, last := strings.TrimSpace(strings.Join(blocks, "")), ""
		if s.shows {
			end := strings.LastIndex(script, "\n")
			script, last = script[:end], script[end:]
		}
		if err := p.run(script); err != nil {
			return err
		}
		printed, err := p.output(last)
		if err != nil {
			return err
		}
		for line := range strings.Lines(printed) {
			fmt.Fprint(out, "   ", line)
		}
	}
	return nil
}

// Shell returns an interactive shell in the platform's repository, with the administrator's kubectl.
func (p *Platform) Shell(ctx context.Context) *exec.Cmd {
	shell := exec.CommandContext(ctx, "bash", "--norc", "-i")
	shell.Dir = p.repository
	shell.Env = slices.Concat(os.Environ(), p.Admin.Environment(), []string{"HOME=" + p.repository, "PS1=demo$ "})
	return shell
}
