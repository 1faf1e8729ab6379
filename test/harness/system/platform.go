// Package system has what the scenarios on a real cluster are written in.
package system

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// Packages are what make xpkg wrote to a folder.
type Packages struct{ Folder, Version string }

// The Makefile builds today's sources under two versions, for AWS alone, for MinIO alone, and for both.
var (
	Today = Packages{Folder: "_output", Version: "v0.1.0"}
	Next  = Packages{Folder: "_output/next", Version: "v0.1.1"}
	MinIO = Packages{Folder: "_output/minio", Version: "v0.1.0"}
	// Default is what make push publishes when it gets no variable.
	Default = Packages{Folder: "_output/default", Version: "v0.1.0"}
	Both    = Packages{Folder: "_output/both", Version: "v0.1.1"}
)

var check = scenario.Check

// A Platform is a cluster, and the repository in which its team runs the manual's commands.
type Platform struct {
	*cluster.Cluster

	World      *scenario.World
	repository string
}

// New starts a cluster that has nothing installed.
func New(name string) *Platform {
	c := cluster.Start(name)
	c.PublishCrossplane()
	p := &Platform{Cluster: c, World: &scenario.World{Plane: c.Plane}, repository: project.Must(os.MkdirTemp("", "platform"))}
	project.Check(os.WriteFile(filepath.Join(p.repository, "config.json"), []byte(cluster.DockerConfig()), 0o600))
	return p
}

// Start is New for a test. It also serves the stand-ins for the AWS provider's packages.
func Start(t *testing.T, name string) *Platform {
	t.Helper()
	p := New(name)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("The pods' logs and the events are in", p.Logs)
		}
	})
	p.PublishStandIns()
	return p
}

// Publish stands for step 1. It pushes the packages, and copies their deploy/ over
// the repository's. The only edit is the one that the manual asks for.
func (p *Platform) Publish(t *testing.T, packages Packages) {
	t.Helper()
	check(t, p.publish(packages))
}

func (p *Platform) publish(packages Packages) error {
	p.PushPackages(packages.Folder, packages.Version)
	return errors.Join(p.copy(packages.Folder+"/deploy/.", "deploy"), p.run(`sed -i 's/CHANGE ME/prod-eu-k7m2q/' deploy/platform/settings*.yaml`))
}

// Copy copies from the project to the repository.
func (p *Platform) Copy(t *testing.T, from, to string) {
	t.Helper()
	check(t, p.copy(from, to))
}

func (p *Platform) copy(from, to string) error {
	_, err := project.Run("", "cp", "-R", from, filepath.Join(p.repository, to))
	return err
}

// Follow runs blocks of commands in the repository, one after the other.
func (p *Platform) Follow(t *testing.T, blocks ...string) {
	t.Helper()
	if len(blocks) == 0 {
		t.Fatal("there are no commands to follow")
	}
	check(t, p.run(blocks...))
}

// Try runs commands in the repository that may fail.
func (p *Platform) Try(commands string) error { return p.run(commands) }

// FollowAsTeam is Follow for another team than the manual's team-a. It has its own copy of deploy/team.
func (p *Platform) FollowAsTeam(t *testing.T, team string, blocks ...string) {
	t.Helper()
	p.Follow(t, strings.ReplaceAll("mkdir -p deploy/TEAM; cp deploy/team/* deploy/TEAM; sed -i s/team-a/TEAM/ deploy/TEAM/*", "TEAM", team))
	var renamed []string
	for _, block := range blocks {
		renamed = append(renamed, strings.NewReplacer("team-a", team, "deploy/team", "deploy/"+team).Replace(block))
	}
	p.Follow(t, renamed...)
}

func (p *Platform) run(blocks ...string) error {
	for _, block := range blocks {
		if _, err := p.output(block); err != nil {
			return err
		}
	}
	return nil
}

func (p *Platform) output(script string) (string, error) {
	return p.Admin.Shell("cd " + p.repository + `; export DOCKER_CONFIG="$PWD"` + "\n" + script)
}

// A TeamAccess is a way to give team-a its namespace. It is a heading in the manual.
type TeamAccess string

// The manual has two ways.
const (
	WithTenantNamespace TeamAccess = "With a TenantNamespace"
	WithPlainManifests  TeamAccess = "With plain manifests"
)

// Steps returns the part of the manual for this way.
func (a TeamAccess) Steps() project.Markdown {
	return project.Page("install.md").Section("Give a team access").Subsection(string(a))
}

// PackageStep returns a section of the steps for packages.
func PackageStep(heading string) project.Markdown {
	return project.Page("packages.md").Section(heading)
}

// AddTenantNamespace is the step that installs that API from its package.
const AddTenantNamespace = "5. Add TenantNamespace, if you want it"

// Install follows docs/packages.md, and gives team-a access. Nothing else waits in between.
func (p *Platform) Install(t *testing.T, access TeamAccess) {
	t.Helper()
	for _, step := range []string{"2. Install Crossplane", "3. Install the packages", "4. Apply the settings"} {
		p.Follow(t, PackageStep(step).Blocks("sh")...)
	}
	if access == WithTenantNamespace {
		p.Follow(t, PackageStep(AddTenantNamespace).Blocks("sh")...)
	}
	p.Follow(t, access.Steps().Blocks("sh")...)
	p.AwaitKinds()
	p.StartStandIn()
}

// Kubectl runs a command as the administrator, and returns what it prints. Its arguments have no spaces.
func (p *Platform) Kubectl(t *testing.T, command string) string {
	t.Helper()
	out, err := p.Admin.Kubectl("", strings.Fields(command)...)
	check(t, err)
	return out
}

// UpgradeFunction runs the commands of step 2 under "Upgrading", and stops before the Configuration.
// Replacements are pairs of an old and a new text.
func (p *Platform) UpgradeFunction(replacements ...string) error {
	commands, found := strings.CutSuffix(upgradeCommands("deploy/packages"), " && upgrade configuration\n")
	if !found {
		return errors.New("the manual's upgrade does not end with the Configuration")
	}
	return p.run(strings.NewReplacer(replacements...).Replace(commands))
}

// UpgradeConfiguration runs the rest of step 2.
func (p *Platform) UpgradeConfiguration() error {
	definition, _, _ := strings.Cut(upgradeCommands("deploy/packages"), "upgrade family")
	return p.run(definition + "upgrade configuration")
}

// UpgradePolicies runs step 3.
func (p *Platform) UpgradePolicies() error { return p.run(upgradeCommands("deploy/platform")) }

func upgradeCommands(words string) string {
	return strings.TrimRight(PackageStep("Upgrading").CommandsWith(words), " ")
}
