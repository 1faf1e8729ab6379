package cluster

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// PublishCloudNativePG serves the operator's image, and its manifests at the address that its own manual gives.
func (c *Cluster) PublishCloudNativePG() {
	module := project.Must(buildinfo.ReadFile(project.Tool("cloudnative-pg"))).Main
	version := strings.TrimPrefix(module.Version, "v")

	// The operator gives each server the program for its architecture, which it looks for in this folder.
	manager := "operator/manager_" + runtime.GOARCH
	c.push("ghcr.io/cloudnative-pg/cloudnative-pg:"+version,
		newImage([]string{"/manager"}, files{manager: program("cloudnative-pg")}, link{name: "manager", target: manager}))

	source := sourceOf(module)
	file, branch := "releases/cnpg-"+version+".yaml", "release-"+version[:strings.LastIndex(version, ".")]
	write(filepath.Join(sourceFolder, "cloudnative-pg/cloudnative-pg", branch, file), project.Must(os.ReadFile(filepath.Join(source, file))))
}

func sourceOf(module debug.Module) string {
	return filepath.Join(strings.TrimSpace(project.Must(project.Run("", "go", "env", "GOMODCACHE"))), module.Path+"@"+module.Version)
}

// PublishPostgres serves conda-forge's PostgreSQL under the names of images. It also has psql, pg_dump and a shell.
func (c *Cluster) PublishPostgres(references ...string) {
	image := postgres()
	for _, reference := range references {
		c.push(reference, image)
	}
}

// PublishRestic serves a restic under an image's name.
func (c *Cluster) PublishRestic(reference, file string) {
	content := withPrograms(file)
	content["etc/ssl/certs/ca-certificates.crt"] = c.CA.PEM
	c.push(reference, newImage(waitForever, content))
}

// postgres keeps each file's path, because the programs have that of the time zones built in.
func postgres() v1.Image {
	prefix := project.Path("_output/conda/postgres")
	// CloudNativePG runs its servers as this user.
	content := files{"etc/passwd": []byte("postgres:x:26:26::/var/lib/postgresql:/bin/sh\n")}
	add := func(path string) {
		content[strings.TrimPrefix(filepath.Clean(path), "/")] = project.Must(os.ReadFile(path))
	}

	var code []string
	var links []link
	for _, pattern := range []string{
		"bin/postgres", "bin/initdb", "bin/psql", "bin/pg_*",
		"lib/plpgsql.so", "lib/dict_snowball.so", "lib/libpqwalreceiver.so", "lib/pg_buffercache.so",
	} {
		code = append(code, project.Must(filepath.Glob(filepath.Join(prefix, pattern)))...)
	}
	for _, path := range code {
		if add(path); filepath.Base(filepath.Dir(path)) == "bin" {
			links = append(links, link{name: "bin/" + filepath.Base(path), target: path})
		}
	}
	// The published images are Debian, so release 2's scripts must run on its shell and its commands.
	for _, name := range []string{"sh", "awk", "cat", "cut", "date", "grep", "head", "paste", "sleep", "sort", "tail", "timeout"} {
		path := project.Must(exec.LookPath(name))
		content["bin/"+name], code = project.Must(os.ReadFile(path)), append(code, path)
	}
	// Debian's libc-bin has this locale, so every published image does.
	for _, path := range project.Must(filepath.Glob("/usr/lib/locale/C.utf8/LC_*")) {
		if project.Must(os.Stat(path)).IsDir() {
			path = filepath.Join(path, "SYS_"+filepath.Base(path))
		}
		add(path)
	}
	for _, library := range loaded.FindAllStringSubmatch(project.Must(project.Run("", "ldd", code...)), -1) {
		add(library[1])
	}
	project.Check(filepath.WalkDir(filepath.Join(prefix, "share"), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && unused.MatchString(entry.Name()):
			return fs.SkipDir
		case !project.Must(os.Stat(path)).IsDir():
			add(path)
		}
		return nil
	}))
	return newImage(waitForever, content, links...)
}

var (
	// loaded finds the libraries and the loader in what ldd prints.
	loaded = regexp.MustCompile(`(/\S+) \(0x`)
	unused = regexp.MustCompile(`^(doc|man|info|locale|terminfo)$`)
)
