package configmapsync_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/commands"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

const (
	root = "../../../"
	page = root + "docs/configmapsync.md"
)

func TestTheManualsExamples(t *testing.T) {
	var out bytes.Buffer
	err := commands.Preview(options(&out), []string{root + "example/configmapsync/xr.yaml", root + "example/configmapsync/source.yaml"}, "yaml", false)
	if err != nil || strings.Count(out.String(), "LOG_LEVEL: info") != 3 {
		t.Errorf("got the error %v, want three copies:\n%s", err, &out)
	}
	var orders []string
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(testfile.Read(t, page), -1) {
		orders = append(orders, block[1])
	}
	out.Reset()
	if err := commands.Preview(options(&out), []string{fileOf(t, orders...)}, "summary", false); err != nil {
		t.Errorf("%v:\n%s", err, &out)
	}
}

func TestTheManualsSizes(t *testing.T) {
	fits := func(targets, kib, limit int) bool {
		objects := []string{orderYAML("sync", selector), sourceYAML(textOf(kib))}
		for i := range targets {
			objects = append(objects, strings.Replace(tenantYAML, "shop", fmt.Sprint("team-", i), 1))
		}
		o := options(&bytes.Buffer{})
		o.Settings = []string{
			fileOf(t,
				fmt.Sprintf(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: configmapsync}, data: {maxRequestMiB: %d}}`,
					limit)),
		}
		return commands.Preview(o, []string{fileOf(t, objects...)}, "summary", false) == nil
	}
	rows := regexp.MustCompile(`\| (\d+) \| (\d+) KiB \| (\d+) KiB \|`).FindAllStringSubmatch(testfile.Read(t, page), -1)
	if len(rows) == 0 {
		t.Fatal("the page has no table of sizes")
	}
	for _, row := range rows {
		targets, _ := strconv.Atoi(row[1])
		for limit, text := range map[int]string{4: row[2], 8: row[3]} {
			// Kubernetes allows no source over 1024 KiB.
			kib, _ := strconv.Atoi(text)
			moreFits := kib < 1024 && fits(targets, kib+2, limit)
			if !fits(targets, kib, limit) || moreFits {
				t.Errorf("%s is not the limit with maxRequestMiB %d", row[0], limit)
			}
		}
	}
}
