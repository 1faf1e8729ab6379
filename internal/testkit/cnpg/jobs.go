package cnpg

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// This file stands in for the program's commands reach, find and test. make backups tests the real ones.

const exitPassing, exitFinal = 75, 10

func (a *Archives) runJobs(c *kube.Cluster) {
	for _, id := range c.IDs("Job/") {
		o := c.Objects[id]
		main := pbstruct.Items(o, "spec", "template", "spec", "containers")[0]
		command := pbstruct.Texts(main, "command")
		run := map[string]func(variables) (int, string){"reach": a.reach, "find": a.find, "test": a.test}[command[len(command)-1]]
		if run == nil || !kube.IsLive(o) || o.GetFields()["status"] != nil {
			continue
		}
		v := variablesOf(c, pbstruct.Text(o, "metadata", "namespace"), main)
		code, report := exitPassing, `{"failure": "the bucket cannot be reached"}`
		if !a.IsCutOff && v.reaches("OWN_") {
			code, report = run(v)
		}
		c.EndJobNow(id, code, report)
	}
}

type variables struct {
	env map[string]string
	now time.Time
}

func variablesOf(c *kube.Cluster, namespace string, container *structpb.Struct) variables {
	v := variables{env: map[string]string{}, now: c.Now}
	for _, from := range pbstruct.Items(container, "envFrom") {
		prefix := pbstruct.Text(from, "prefix")
		for name, value := range pbstruct.Object(c.Objects["ConfigMap/"+namespace+"/"+pbstruct.Text(from, "configMapRef", "name")], "data").GetFields() {
			v.env[prefix+name] = value.GetStringValue()
		}
		for name, value := range pbstruct.Object(c.Objects["Secret/"+namespace+"/"+pbstruct.Text(from, "secretRef", "name")], "data").GetFields() {
			plain, _ := base64.StdEncoding.DecodeString(value.GetStringValue())
			v.env[prefix+name] = string(plain)
		}
	}
	for _, given := range pbstruct.Items(container, "env") {
		v.env[pbstruct.Text(given, "name")] = pbstruct.Text(given, "value") + pbstruct.Text(given, "valueFrom", "secretKeyRef", "name")
	}
	return v
}

func (v variables) reaches(prefix string) bool {
	hasAccess := v.env[prefix+"AWS_ENDPOINT_URL_S3"] == "" || v.env[prefix+"AWS_ACCESS_KEY_ID"] != ""
	return v.env[prefix+"BUCKET_NAME"] != "" && hasAccess
}

func (a *Archives) reach(v variables) (int, string) {
	return 0, fmt.Sprintf(`{"note": %q, "search": {}}`, noteOn(a.bucket(v.env["OWN_BUCKET_NAME"])))
}

func noteOn(own map[string]*Folder) string {
	if len(Lives(own)) == 0 {
		return ""
	}
	return "This database has not started from the earlier one in its archive. "
}

// Lives returns a bucket's, the oldest first.
func Lives(folders map[string]*Folder) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(folders)), func(name string) bool { return strings.HasPrefix(name, "copy-") })
}

func (a *Archives) find(v variables) (int, string) {
	own, copyTo := a.bucket(v.env["OWN_BUCKET_NAME"]), v.env["COPY_TO"]
	from, note := own, ""
	if copyTo != "" {
		note = noteOn(own)
		if from = a.bucket(v.env["SOURCE_BUCKET_NAME"]); !v.reaches("SOURCE_") {
			return exitPassing, `{"failure": "the bucket refuses the key"}`
		}
	}
	before, err := time.Parse(time.RFC3339, v.env["BEFORE"])
	if err != nil {
		before = v.now.Add(time.Second)
	}
	lives, windows, source := Lives(from), []string{}, v.env["SOURCE_STATE"]
	for i, life := range slices.Backward(lives) {
		folder, hasEnded, end := from[life], i < len(lives)-1 || source == "Off", "now"
		if hasEnded {
			end = folder.stored.Format(time.RFC3339)
		}
		isTooLate := err == nil && hasEnded && before.After(folder.stored)
		switch {
		case folder.First.IsZero():
			continue
		case !folder.First.Before(before) || isTooLate:
			windows = append(windows, "from "+folder.First.Add(time.Second).Format(time.RFC3339)+" to "+end)
			continue
		case folder.IsDamaged:
			return exitFinal, `{"failure": "the archive is damaged"}`
		}
		switch isProven := hasEnded || source == "" || folder.reaches(before, v); {
		case isProven:
		case source == "Gone":
			note += "If the source had later commits, they are missing."
		default:
			return 0, `{"search": {"behind": true}}`
		}
		states := slices.DeleteFunc(slices.Clone(folder.States), func(s State) bool { return !s.Time.Before(before) })
		if copyTo != "" {
			life, own[copyTo] = copyTo, &Folder{States: states}
		}
		return 0, fmt.Sprintf(`{"note": %q, "search": {"point": {"folder": %q, "backup": "20260101T000000", "lsn": "0/%X", "timeline": 1,
			"time": %q, "version": %d, "bytes": 30000000}}}`, note, life, len(states)-1, states[len(states)-1].Time.Format(time.RFC3339), folder.version)
	}
	if len(windows) == 0 && len(lives) > 0 {
		return exitFinal, `{"failure": "a database has written to the archive, but it has no complete base backup"}`
	}
	return 0, fmt.Sprintf(`{"search": {"window": %q}}`, strings.Join(windows, ", and "))
}

// reaches is true if the folder has a later commit, if its server sends the Job's empty one, or if that has long been quiet.
func (f *Folder) reaches(t time.Time, v variables) bool {
	takesCommit := v.env["SOURCE_URL"] != "" && !f.IsBehind
	isQuiet := v.env["SOURCE_STATE"] == "Steady" && v.now.Sub(f.stored) > 2*time.Minute
	return takesCommit || isQuiet || !f.States[len(f.States)-1].Time.Before(t)
}

func (a *Archives) test(v variables) (int, string) {
	own, present := a.bucket(v.env["OWN_BUCKET_NAME"]), v.env["LIFE"]
	if folder := own[present]; folder == nil || folder.First.IsZero() || folder.IsDamaged {
		return exitFinal, `{"failure": "the archive is damaged"}`
	}
	days, _ := strconv.Atoi(v.env["RETENTION_DAYS"])
	lives, limit := Lives(own), v.now.AddDate(0, 0, -days)
	var starts []time.Time
	for _, life := range lives {
		starts = append(starts, own[life].First)
	}
	maps.DeleteFunc(own, func(name string, _ *Folder) bool {
		i := slices.Index(lives, name)
		isEarlier := i >= 0 && name < present
		hasExpired := isEarlier && slices.ContainsFunc(starts[i+1:], func(t time.Time) bool { return !t.IsZero() && t.Before(limit) })
		return i < 0 || hasExpired
	})
	return 0, "{}"
}
