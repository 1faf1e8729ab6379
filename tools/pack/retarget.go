package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

// What the manifests in the repository say.
const (
	stockRegistry = "registry.example.com/platform"
	stockFunction = "platform-function-objectbucket"
	stockMinIO    = "platform-provider-objectbucket-minio"
	stockVersion  = "v0.1.0"
	stockGroup    = "platform.example.com"
	stockProvider = "xpkg.crossplane.io/crossplane-contrib/provider-aws-s3"
	stockObject   = "crossplane-contrib-provider-aws-s3"

	// A new major version may change the kinds that the function composes.
	providerVersions = ">=v2.6.0, <v3.0.0"
)

// These are published beside the S3 provider, and must come from the same place.
var relatives = []string{"provider-family-aws", "provider-aws-eks", "provider-aws-rds", "provider-aws-ec2"}

var (
	versionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	groupPattern   = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)+$`)
	userPattern    = regexp.MustCompile(`^[\w@./=+-]+(:[\w@./=+-]+)*$`)
	regionPattern  = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-[0-9]+$`)

	// The XRD's enums and the Composition's input list the regions an item a line.
	regionList = regexp.MustCompile(`(?m)^( *- )eu-central-1\n *- eu-west-1\n`)
)

type retargetCommand struct {
	Registry          string   `required:""`
	Version           string   `required:""`
	Group             string   `required:""`
	Regions           string   `required:""`
	Provider          string   `required:""`
	GitOpsUsers       string   `name:"gitops-users" required:""`
	Backends          string   `required:""`
	DatabaseBackends  string   `required:""`
	APIs              string   `name:"apis" required:""`
	CostCenterPattern string   `required:""`
	Output            string   `required:""`
	Folders           []string `arg:"" type:"existingdir"`
}

func (c *retargetCommand) Run() error {
	buckets, bucketsErr := bucketOffer.parse(c.Backends)
	databases, databasesErr := databaseOffer.parse(c.DatabaseBackends)
	retarget, err := c.rewriter()
	gitOps, gitOpsErr := gitOpsPair(listed(c.GitOpsUsers))
	if err := errors.Join(bucketsErr, databasesErr, gitOpsErr, err); err != nil {
		return err
	}
	apis := listed(c.APIs)
	pairs := slices.Concat(bucketPairs(buckets, databases.has(rds)), databasePairs(databases), reviewPair(apis), gitOps)
	// The shared manifests have an API's lines behind this comment.
	for _, api := range apis {
		pairs = append(pairs, "# With APIS="+api+": ", "")
	}
	forBackends := strings.NewReplacer(pairs...)
	rewrite := func(text, definition string) string { return retarget(forBackends.Replace(text), definition) }
	for _, folder := range c.Folders {
		to := filepath.Join(c.Output, filepath.Base(folder))
		isOmitted := func(file string) bool { return omits(path.Join(filepath.Base(folder), file), buckets, databases) }
		if err := errors.Join(os.RemoveAll(to), copyRewritten(os.DirFS(folder), to, isOmitted, rewrite)); err != nil {
			return err
		}
	}
	return nil
}

// reviewPair makes deploy/review guard every API that teams order from.
func reviewPair(apis []string) []string {
	guarded := []string{bucketOffer.kind}
	for _, kind := range []string{databaseOffer.kind, "BackupSchedule"} {
		if slices.Contains(apis, strings.ToLower(kind)) {
			guarded = append(guarded, kind)
		}
	}
	return []string{" in ['" + bucketOffer.kind + "']", " in ['" + strings.Join(guarded, "', '") + "']"}
}

// gitOpsPair makes every admission policy treat more users as a team.
func gitOpsPair(users []string) ([]string, error) {
	const last = "'system:serviceaccount:kube-system:argocd-manager'"
	all := []string{last}
	var errs []error
	for _, user := range users {
		all = append(all, "'"+user+"'")
		errs = append(errs, check(userPattern.MatchString(user), "GITOPS_USERS", user,
			"user names, or system:serviceaccount:NAMESPACE for all accounts of a namespace"))
	}
	return []string{last, strings.Join(all, ", ")}, errors.Join(errs...)
}

// A rewriter gets a file's text, and that of the XRD beside it if there is one.
type rewriter func(text, definition string) string

func copyRewritten(from fs.FS, to string, omits func(string) bool, rewrite rewriter) error {
	return fs.WalkDir(from, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case omits(file) && entry.IsDir():
			return fs.SkipDir
		case omits(file):
			return nil
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, file), 0o750)
		}
		text, err := fs.ReadFile(from, file)
		if err != nil {
			return err
		}
		definition, err := fs.ReadFile(from, path.Join(path.Dir(file), "definition.yaml"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return os.WriteFile(filepath.Join(to, file), []byte(rewrite(string(text), string(definition))), 0o600)
	})
}

func (c *retargetCommand) rewriter() (rewriter, error) {
	regions := listed(c.Regions)
	function, functionErr := objectName("REGISTRY", c.Registry, c.Registry+"/function-objectbucket")
	minioProvider, minioErr := objectName("REGISTRY", c.Registry, c.Registry+"/provider-objectbucket-minio")
	provider, providerErr := objectName("PROVIDER_PACKAGE", c.Provider, c.Provider)
	var forRelatives []string
	for _, relative := range relatives {
		repository := path.Join(path.Dir(c.Provider), relative)
		object, err := objectName("PROVIDER_PACKAGE", c.Provider, repository)
		providerErr = cmp.Or(providerErr, err)
		forRelatives = append(forRelatives, path.Join(path.Dir(stockProvider), relative),
			repository, "crossplane-contrib-"+relative, object)
	}
	costCenters, costCenterErr := parseCostCenter(c.CostCenterPattern)
	errs := []error{
		cmp.Or(functionErr, minioErr), providerErr, costCenterErr,
		check(versionPattern.MatchString(c.Version), "VERSION", c.Version, "a semantic version, such as v1.2.3"),
		check(groupPattern.MatchString(c.Group), "GROUP", c.Group, "a domain, such as platform.acme.io"),
		check(len(regions) > 0, "REGIONS", c.Regions, "at least one region"),
	}
	for _, region := range regions {
		errs = append(errs,
			check(regionPattern.MatchString(region), "REGIONS", region, "regions, such as us-east-1,us-west-2"))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	// The function defaults an order's region by the same rule.
	first := regions[0]
	if slices.Contains(regions, "eu-central-1") {
		first = "eu-central-1"
	}
	replacer := strings.NewReplacer(append(forRelatives,
		stockRegistry, c.Registry,
		stockFunction, function,
		stockMinIO, minioProvider,
		stockVersion, c.Version,
		stockGroup, c.Group,
		stockProvider, c.Provider,
		stockObject, provider,
		"default: eu-central-1", "default: "+first,
		"region: eu-central-1", "region: "+first,
		"defaultRegion: eu-central-1", "defaultRegion: "+first,
		"networks:\n    eu-central-1:", "networks:\n    "+first+":",
		":eu-central-1:", ":"+first+":",
	)...)
	items := "${1}" + strings.Join(regions, "\n${1}") + "\n"
	return func(text, definition string) string {
		return costCenters.rewrite(regionList.ReplaceAllString(replacer.Replace(text), items), definition)
	}, nil
}

// objectName returns the name that Crossplane gives a package which it installs
// as a dependency: the repository's path as a DNS label.
func objectName(variable, value, repository string) (string, error) {
	const maxLabel = 63
	repo, err := name.NewRepository(repository, name.StrictValidation)
	if err != nil || strings.Contains(repository, "//") {
		return "", check(false, variable, value, "a registry's host and a path, with no scheme and no tag")
	}
	path := repo.RepositoryStr()
	label := strings.NewReplacer("/", "-", ".", "-", "_", "").Replace(path[:min(len(path), maxLabel)])
	return strings.Trim(label, "-"), nil
}

func check(ok bool, variable, value, want string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("%s has %q: give %s", variable, value, want)
}
