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

func parts(all ...project.Markdown) []project.Markdown { return all }

func onMinIO() project.Markdown {
	return project.Page("minio.md").Section("Install on your own cluster")
}

func startMinIO() step {
	return step{
		line: "It starts a MinIO server, and gives the provider a user there.",
		from: parts(onMinIO().Subsection("Start a server"), onMinIO().Subsection("Give the provider a user")),
	}
}

func operator() project.Markdown { return project.Page("postgresdatabase.md").Section("Install") }

// InstallThePlugin returns the manual's steps for CloudNativePG's barman-cloud plugin.
func InstallThePlugin() project.Markdown { return project.Page("recovery.md").Section("Install") }

func installTheChart() []step {
	install := project.Page("install.md")
	return []step{
		{
			line: "The platform team installs Crossplane, and CloudNativePG with its plugin for archives.",
			from: parts(install.Section("1. Install Crossplane"), install.Section("Values").Subsection("A private registry"), operator(), InstallThePlugin()),
		},
		{line: "One chart installs the platform, from one file of values.", from: parts(install.Section("2. Install the platform"))},
		startMinIO(),
	}
}

// Further APIs come before the tenant, whose quota then counts them from the start.
func installThePackages(furtherAPIs ...project.Markdown) []step {
	return []step{
		{line: "The platform team installs Crossplane.", from: parts(PackageStep("2. Install Crossplane"))},
		{line: "It installs the function, the MinIO provider and the ObjectBucket API.", from: parts(PackageStep("3. Install the packages"))},
		startMinIO(),
		{line: "It applies the settings.", from: parts(PackageStep("4. Apply the settings"))},
		{line: "It installs the further APIs.", from: append(furtherAPIs, PackageStep(AddTenantNamespace))},
	}
}

func useABucket() []step {
	return []step{
		{line: "One TenantNamespace gives team-a its namespace, with a quota, policies and rights.", from: parts(WithTenantNamespace.Steps()), shows: true},
		{line: "The team orders a bucket, with a key for its application.", from: parts(onMinIO().Subsection("Order a bucket")), shows: true},
		{
			line: "The application has only envFrom, and runs under Pod Security restricted. It writes an object and reads it back.",
			from: parts(onMinIO().Subsection("Run an application")), shows: true,
		},
	}
}

func useADatabase() []step {
	try := func(title string) []project.Markdown {
		return parts(project.Page("backupschedule.md").Section("Try it").Subsection(title))
	}
	return []step{
		{line: "The team orders a database, and a schedule for its backups.", from: try("Order a database and its backups"), shows: true},
		{line: "It writes 1,000 rows, and does not wait for the night to back them up.", from: try("Write rows, and back them up"), shows: true},
		{line: "Someone deletes the database, with its volume.", from: try("Lose the database")},
		{line: "The team orders it again, with restoreFrom.", from: try("Restore it"), shows: true},
	}
}

func goBackInTime() []step {
	try := func(title string) []project.Markdown {
		return parts(project.Page("recovery.md").Section("Try it").Subsection(title))
	}
	return []step{
		{line: "The team orders a database with one field. It archives every commit.", from: try("Order a database"), shows: true},
		{line: "It writes 1,000 rows. A moment later, someone deletes them.", from: try("Lose some rows"), shows: true},
		{line: "A second order goes back to the second before that.", from: try("Go back"), shows: true},
	}
}

// TellDemo installs the chart with the values of docs/minio.md, and writes a line for each step.
// It ends with a database that has gone back in time.
func (p *Platform) TellDemo(out io.Writer) error {
	if err := p.TellInstallation(out); err != nil {
		return err
	}
	return p.tell(slices.Concat(useABucket(), goBackInTime()), out)
}

// TellInstallation is the start of the demo. It ends with a platform that has no order.
func (p *Platform) TellInstallation(out io.Writer) error {
	p.PublishChart(Default)
	p.publishDatabaseImages()
	p.PublishBarmanCloud()
	if err := p.writeValues(DemoValues()); err != nil {
		return err
	}
	return p.tell(installTheChart(), out)
}

// TellStory installs the packages, and ends with a running application.
func (p *Platform) TellStory(out io.Writer) error {
	if err := p.publish(MinIO); err != nil {
		return err
	}
	return p.tell(slices.Concat(installThePackages(), useABucket()), out)
}

// TellWholeStory installs the packages, and ends with a database that is backed up, lost and restored. It has no plugin.
func (p *Platform) TellWholeStory(out io.Writer) error {
	if err := p.publish(MinIO); err != nil {
		return err
	}
	return p.TellWholeStoryOfThePublished(out)
}

// TellWholeStoryOfThePublished is TellWholeStory with the packages that the caller has published.
func (p *Platform) TellWholeStoryOfThePublished(out io.Writer) error {
	p.publishDatabaseImages()
	install := installThePackages(
		operator(), PackageStep("7. Add PostgresDatabase, if you want it"), PackageStep("8. Add BackupSchedule, if you want it"))
	return p.tell(slices.Concat(install, useABucket(), useADatabase()), out)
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
