package system

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// DemoValues returns the chart's values in docs/minio.md.
func DemoValues() string { return onMinIO().Blocks("yaml")[0] }

// InstallTheChart returns the manual's command, which also upgrades.
func InstallTheChart() string {
	return project.Page("install.md").Section("2. Install the platform").CommandsWith("helm upgrade")
}

// PublishChart serves the chart, its packages, and the image of its Job.
func (p *Platform) PublishChart(packages Packages) {
	p.PushPackages(packages.Folder, packages.Version)
	p.PublishKubectl()
}

// WriteValues writes values.yaml, and what make deploy makes of it.
func (p *Platform) WriteValues(t *testing.T, values string) {
	t.Helper()
	check(t, p.writeValues(values))
}

func (p *Platform) writeValues(values string) error {
	file := filepath.Join(p.repository, "values.yaml")
	if err := os.WriteFile(file, []byte(values), 0o600); err != nil {
		return err
	}
	_, err := project.Run("", project.Tool("pack"), "deploy", "--registry=registry.example.com/platform", "--version=v0.1.0", "--values", file, p.repository)
	return err
}

// Output returns what some commands print in the repository.
func (p *Platform) Output(t *testing.T, commands string) string {
	t.Helper()
	out, err := p.output(commands)
	check(t, err)
	return out
}

// StartMinIO follows the manual to start the trial server, with a user for the provider.
func (p *Platform) StartMinIO(t *testing.T) {
	t.Helper()
	check(t, p.tell([]step{startMinIO()}, t.Output()))
}
