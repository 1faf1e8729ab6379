package cluster

import (
	"debug/buildinfo"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// PublishBarmanCloud serves the plugin's two images, and its manifest at the address of its release.
// The module has the manifest with the images of its tests, so those are replaced as a release does.
func (c *Cluster) PublishBarmanCloud() {
	module := project.Must(buildinfo.ReadFile(project.Tool("plugin-barman-cloud"))).Main
	const name = "cloudnative-pg/plugin-barman-cloud"
	operator, sidecar := "ghcr.io/"+name+":"+module.Version, "ghcr.io/"+name+"-sidecar:"+module.Version
	manager := program("plugin-barman-cloud")
	c.push(operator, newImage([]string{"/manager"}, files{"manager": manager}))
	content, links := barman()
	content["manager"] = manager
	c.push(sidecar, newImage([]string{"/manager"}, content, links...))

	manifest := string(project.Must(os.ReadFile(filepath.Join(sourceOf(module), "manifest.yaml"))))
	manifest = strings.Replace(manifest, "ghcr.io/"+name+"-testing:main", operator, 1)
	manifest = regexp.MustCompile(`SIDECAR_IMAGE: \|\n(    .*\n)+`).
		ReplaceAllLiteralString(manifest, "SIDECAR_IMAGE: "+base64.StdEncoding.EncodeToString([]byte(sidecar))+"\n")
	write(filepath.Join(sourceFolder, name, "releases/download", module.Version, "manifest.yaml"), []byte(manifest))
}

// botocore describes every service of AWS, and barman calls one.
var unusedByBarman = regexp.MustCompile(`/(tests?|idlelib|tkinter|ensurepip|pip|config-3[^/]*)$|/botocore/data/[^/]+$`)

// barman returns its commands with conda-forge's Python. Each file keeps its path.
func barman() (content files, links []link) {
	prefix := project.Path("_output/conda/barman")
	content = files{"etc/passwd": []byte("postgres:x:26:26::/:/bin/sh\n")}
	add := func(path string) {
		content[strings.TrimPrefix(filepath.Clean(path), "/")] = project.Must(os.ReadFile(path))
	}
	code := []string{filepath.Join(prefix, "bin/python3.13")}
	add(code[0])
	for _, command := range project.Must(filepath.Glob(filepath.Join(prefix, "bin/barman-*"))) {
		add(command)
		links = append(links, link{name: "bin/" + filepath.Base(command), target: command})
	}
	project.Check(filepath.WalkDir(filepath.Join(prefix, "lib/python3.13"), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && unusedByBarman.MatchString(path) && entry.Name() != "s3":
			return fs.SkipDir
		case entry.Type().IsRegular():
			if add(path); filepath.Ext(path) == ".so" {
				code = append(code, path)
			}
		}
		return nil
	}))
	for _, library := range loaded.FindAllStringSubmatch(project.Must(project.Run("", "ldd", code...)), -1) {
		add(library[1])
	}
	return content, links
}
