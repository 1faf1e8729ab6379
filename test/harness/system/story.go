package system

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A step is one line of the demo, with the manual's commands for it.
type step struct {
	line string
	from []project.Markdown
	// shows is whether the user sees what the last command prints.
	shows bool
}

// story has the steps up to a running application. Further APIs come before the tenant, whose quota then counts them from the start.
func story(furtherAPIs ...step) []step {
	install, own := project.Page("install.md"), project.Page("minio.md").Section("Install on your own cluster")
	return slices.Concat([]step{
		{line: "The platform team installs Crossplane from its chart.", from: parts(install.Section("2. Install Crossplane"))},
		{line: "It installs the function, the MinIO provider and the ObjectBucket API.", from: parts(install.Section("3. Install the packages"))},
		{
			line: "It starts a MinIO server, and gives the provider a user there.",
			from: parts(own.Subsection("Start a server"), own.Subsection("Give the provider a user")),
		},
		{line: "It applies the settings.", from: parts(install.Section("4. Apply the settings"))},
	}, furtherAPIs, []step{
		{line: "One TenantNamespace gives team-a its namespace, with a quota, policies and rights.", from: parts(WithTenantNamespace.Steps()), shows: true},
		{line: "The team orders a bucket, with a key for its application.", from: parts(own.Subsection("Order a bucket")), shows: true},
		{
			line: "The application has only envFrom, and runs under Pod Security restricted. It writes an object and reads it back.",
			from: parts(own.Subsection("Run an application")), shows: true,
		},
	})
}

func parts(all ...project.Markdown) []project.Markdown { return all }

func wholeStory() []step {
	backups := project.Page("backupschedule.md")
	try := func(title string) []project.Markdown { return parts(backups.Section("Try it").Subsection(title)) }
	return append(
		story(step{
			line: "It installs CloudNativePG, and the APIs for databases and backups.",
			from: parts(project.Page("postgresdatabase.md").Section("Install"), backups.Section("Install")),
		}),
		step{line: "The team orders a database, and a schedule for its backups.", from: try("Order a database and its backups"), shows: true},
		step{line: "It writes 1,000 rows, and does not wait for the night to back them up.", from: try("Write rows, and back them up"), shows: true},
		step{line: "Someone deletes the database, with its volume.", from: try("Lose the database")},
		step{line: "The team orders it again, with restoreFrom.", from: try("Restore it"), shows: true},
	)
}

// TellStory follows docs/minio.md from an empty cluster to a running application, and writes a line for each step.
func (p *Platform) TellStory(out io.Writer) error {
	if err := p.publish(MinIO); err != nil {
		return err
	}
	return p.tell(story(), out)
}

// TellWholeStory goes on to a database that is backed up, lost and restored.
func (p *Platform) TellWholeStory(out io.Writer) error {
	if err := p.publish(MinIO); err != nil {
		return err
	}
	return p.TellWholeStoryOfThePublished(out)
}

// TellWholeStoryOfThePublished is TellWholeStory with the packages that the caller has published.
func (p *Platform) TellWholeStoryOfThePublished(out io.Writer) error {
	p.publishDatabaseImages()
	return p.tell(wholeStory(), out)
}

func (p *Platform) tell(steps []step, out io.Writer) error {
	p.PublishTrialImages()
	for _, s := range steps {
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
