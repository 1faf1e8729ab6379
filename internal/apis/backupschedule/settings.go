package backupschedule

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

var (
	versionPattern = regexp.MustCompile(`^[1-9][0-9]$`)

	endpointPattern = regexp.MustCompile(`^https://([a-z0-9.-]|\{region\}){1,253}(:[0-9]{1,5})?$`)
	// restic replaces such a host with s3.dualstack.….
	publicEndpoint = regexp.MustCompile(`^https://s3(\.dualstack)?([.-]([a-z]+-[a-z0-9-]+-[0-9]+|\{region\}))?\.amazonaws\.com(\.cn)?(:[0-9]+)?$`)
)

func overlay(t *job.Tools, l xr.Layer) {
	layer := xr.DecodeLayer[v1beta1.BackupScheduleSettings](l)
	readSources(l.Checker, layer, t)
	t.Overlay(l.Checker, l.Checker, layer.JobImage, &layer.JobRules)
}

func readSources(c fault.Checker, layer *v1beta1.BackupScheduleSettings, t *job.Tools) {
	if layer.PostgresImages != nil {
		t.PostgresImages = readImages(c, layer.PostgresImages)
	}
	if xr.Override(&t.ResticImage, layer.ResticImage) {
		job.CheckImage(c, "resticImage", t.ResticImage)
	}
	if endpoint := layer.S3Endpoint; xr.Override(&t.S3Endpoint, endpoint) {
		c.Require(*endpoint == "" || endpointPattern.MatchString(*endpoint), "s3Endpoint", *endpoint,
			"write https:// and a host, with no path")
		c.Require(!publicEndpoint.MatchString(*endpoint), "s3Endpoint", *endpoint,
			"restic would use the dual-stack name in its place, so write an interface endpoint, such as https://bucket.vpce-1a2b.s3.{region}.vpce.amazonaws.com")
	}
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
		job.CheckImage(c, fault.Key(field, key), given[key])
		version, _ := strconv.ParseInt(key, 10, 32)
		images[int32(version)] = given[key]
	}
	return images
}
