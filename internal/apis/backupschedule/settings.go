package backupschedule

import (
	"crypto/x509"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/backupschedule/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

var defaultTools = job.Tools{
	PostgresImages: map[int32]string{
		14: "docker.io/library/postgres:14", 15: "docker.io/library/postgres:15", 16: "docker.io/library/postgres:16",
		17: "docker.io/library/postgres:17", 18: "docker.io/library/postgres:18",
	},
	ResticImage: "docker.io/restic/restic:0.18.1", Memory: "512Mi", TimeoutMinutes: 360,
}

const (
	maxTimeoutMinutes = 7 * 24 * 60
	// The bundle is in an annotation too, and those have 256 KiB in all.
	maxBundle = 64 << 10
)

var (
	imagePattern   = regexp.MustCompile(`^[a-z0-9][A-Za-z0-9._:/@-]{0,254}$`)
	versionPattern = regexp.MustCompile(`^[1-9][0-9]$`)
)

// readSettings looks the settings up. They must not be used while the state has a problem or a look-up is pending.
func readSettings(req *xr.Request) (job.Tools, xr.SettingsState) {
	t := defaultTools
	state := xr.ReadSettings(req, v1beta1.BackupScheduleKind, func(from *structpb.Struct, root string, faults *fault.List) {
		var layer v1beta1.BackupScheduleSettings
		pbstruct.Decode(from, &layer, root, pbstruct.RefuseUnknown, faults)
		c := fault.Checker{Root: root, Faults: faults}
		if layer.PostgresImages != nil {
			t.PostgresImages = readImages(c, layer.PostgresImages)
		}
		if layer.ResticImage != nil {
			t.ResticImage = *layer.ResticImage
			checkImage(c, "resticImage", t.ResticImage)
		}
		if bundle := layer.CABundle; bundle != nil {
			if t.CABundle = *bundle; *bundle != "" && (len(*bundle) > maxBundle || !x509.NewCertPool().AppendCertsFromPEM([]byte(*bundle))) {
				c.Addf("caBundle", "is not valid: write certificates in PEM, of up to 64 KiB")
			}
		}
		if memory := layer.Memory; memory != nil {
			t.Memory = *memory
			c.Require(new(xr.ReadBytes(*memory)).Cmp(xr.ReadBytes(job.LeastMemory)) >= 0, "memory", *memory, "write at least "+job.LeastMemory+", such as 1Gi")
		}
		if minutes := layer.TimeoutMinutes; minutes != nil {
			if t.TimeoutMinutes = *minutes; *minutes < 1 || *minutes > maxTimeoutMinutes {
				c.Addf("timeoutMinutes", "%d is not valid: write a number from 1 to %d", *minutes, maxTimeoutMinutes)
			}
		}
	})
	return t, state
}

func readImages(c fault.Checker, given map[string]string) map[int32]string {
	const field = "postgresImages"
	if len(given) == 0 {
		c.Addf(field, "is empty: list a version with its image, or remove it")
	}
	images := map[int32]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !versionPattern.MatchString(key) {
			c.Addf(fault.Key(field, key), "is not a major version: write one such as \"18\", in quotes")
		}
		checkImage(c, fault.Key(field, key), given[key])
		version, _ := strconv.ParseInt(key, 10, 32)
		images[int32(version)] = given[key]
	}
	return images
}

func checkImage(c fault.Checker, field, image string) {
	c.Require(imagePattern.MatchString(image), field, image, "write an image, with its registry and its tag")
}
