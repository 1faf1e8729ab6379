package report

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestTheLongestReportFits(t *testing.T) {
	large := Backup{ID: "0123abcd", Time: time.Date(2027, 1, 2, 3, 0, 0, 0, time.UTC), Bytes: 1e14, Rows: 1e14, Verified: ByRestore}
	text := strings.Repeat("<語\n", 5000)
	want := Report{Failure: text, Note: text, ServerVersion: 18, Backups: slices.Repeat([]Backup{large}, MaxBackups), RestoreSeconds: 1e6}
	message := want.Encode()
	got, isValid := Decode(string(message))
	if kubeletsLimit := 12 << 10 / 5; !isValid || len(message) > kubeletsLimit || !strings.HasPrefix(got.Failure, "<語\n<") {
		t.Fatalf("%d bytes give %+v", len(message), got)
	}
	if diff := cmp.Diff(want.Backups, got.Backups); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
