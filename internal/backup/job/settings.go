package job

import (
	"crypto/x509"
	"maps"
	"math"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// DefaultTools lack only the JobImage.
var DefaultTools = Tools{
	PostgresImages: map[int32]string{
		14: "docker.io/library/postgres:14", 15: "docker.io/library/postgres:15", 16: "docker.io/library/postgres:16",
		17: "docker.io/library/postgres:17", 18: "docker.io/library/postgres:18",
	},
	ResticImage: "docker.io/restic/restic:0.19.1", Memory: "512Mi", Scratch: "8Gi", TimeoutMinutes: 360, User: 65532,
}

// UnknownImage is what the commands show if they are not given the Composition. That has it too, until it is packaged.
const UnknownImage = "registry.example.com/platform/function-objectbucket:v0.1.0"

const (
	maxTimeoutMinutes = 7 * 24 * 60
	// The settings are in an annotation too, and those have 256 KiB in all.
	maxBundle      = 64 << 10
	maxPodMetadata = 16 << 10
	maxPullSecrets = 10
)

// Overlay reads one layer of settings. The image is a field of top, and the rules are fields of c.
func (t *Tools) Overlay(top, c fault.Checker, image *string, layer *v1beta1.JobRules) {
	if xr.Override(&t.JobImage, image) {
		CheckImage(top, "jobImage", t.JobImage)
	}
	if secrets := layer.ImagePullSecrets; secrets != nil {
		if t.PullSecrets = secrets; len(secrets) > maxPullSecrets {
			c.Addf("imagePullSecrets", "has %d names: list at most %d", len(secrets), maxPullSecrets)
		}
		c.Each("imagePullSecrets", secrets, func(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 },
			"write the name of a Secret")
	}
	if bundle := layer.CABundle; xr.Override(&t.CABundle, bundle) {
		if isPEM := len(*bundle) <= maxBundle && x509.NewCertPool().AppendCertsFromPEM([]byte(*bundle)); *bundle != "" &&
			!isPEM {
			c.Addf("caBundle", "is not valid: write certificates in PEM, of up to 64 KiB")
		}
	}
	readLimits(c, layer, t)
	readPod(c, layer, t)
}

func readLimits(c fault.Checker, layer *v1beta1.JobRules, t *Tools) {
	if memory := layer.Memory; xr.Override(&t.Memory, memory) {
		c.Require(new(xr.ReadBytes(*memory)).Cmp(xr.ReadBytes(LeastMemory)) >= 0, "memory", *memory,
			"write at least "+LeastMemory+", such as 1Gi")
	}
	if scratch := layer.Scratch; xr.Override(&t.Scratch, scratch) {
		c.Require(xr.IsBytes(*scratch), "scratch", *scratch, "write an amount of disk space, such as 20Gi")
	}
	if minutes := layer.TimeoutMinutes; minutes != nil {
		if t.TimeoutMinutes = *minutes; *minutes < 1 || *minutes > maxTimeoutMinutes {
			c.Addf("timeoutMinutes", "%d is not valid: write a number from 1 to %d", *minutes, maxTimeoutMinutes)
		}
	}
}

func readPod(c fault.Checker, layer *v1beta1.JobRules, t *Tools) {
	if user := layer.RunAsUser; user != nil {
		// Auto, which is no number, gives 0.
		t.User = int64(user.IntValue())
		isID := t.User > 0 && t.User <= math.MaxInt32
		c.Require(isID || user.StrVal == "Auto", "runAsUser", user.String(), "write a number above 0, or Auto")
	}
	if layer.PodLabels != nil {
		t.PodLabels = layer.PodLabels
		checkPodMetadata(c, "podLabels", t.PodLabels)
		for _, key := range slices.Sorted(maps.Keys(t.PodLabels)) {
			value := t.PodLabels[key]
			c.Require(len(validation.IsValidLabelValue(value)) == 0, fault.Key("podLabels", key), value,
				"use up to 63 letters, digits and _.-")
		}
	}
	if layer.PodAnnotations != nil {
		t.PodAnnotations = layer.PodAnnotations
		checkPodMetadata(c, "podAnnotations", t.PodAnnotations)
	}
}

// Kubernetes finds a Job's pods by its own labels, and the function by ours.
var reservedKey = regexp.MustCompile(`^(` + regexp.QuoteMeta(xr.Domain) + `|batch\.kubernetes\.io/|(job-name|controller-uid)$)`)

func checkPodMetadata(c fault.Checker, field string, entries map[string]string) {
	size := 0
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		isFree := len(validation.IsQualifiedName(key)) == 0 && !reservedKey.MatchString(key)
		c.Require(isFree, fault.Key(field, key), key, "write a key that neither a Job nor the function uses, such as sidecar.istio.io/inject")
		size += len(key) + len(entries[key])
	}
	if size > maxPodMetadata {
		c.Addf(field, "has %d bytes: write at most 16 KiB", size)
	}
}

var imagePattern = regexp.MustCompile(`^[a-z0-9][A-Za-z0-9._:/@-]{0,254}$`)

// CheckImage is for a setting.
func CheckImage(c fault.Checker, field, image string) {
	c.Require(imagePattern.MatchString(image), field, image, "write an image, with its registry and its tag")
}
