package cnpg

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// This file stands in for the barman-cloud plugin 0.15.0.

// StoreCRD is the name of the ObjectStore's CRD.
const StoreCRD = "objectstores.barmancloud.cnpg.io"

const annotationCommitted = "stand-in/committed"

// Archives are what the buckets have.
type Archives struct {
	// Buckets has each one's folders, by name.
	Buckets map[string]map[string]*Folder
	// IsCutOff keeps every pod from the buckets.
	IsCutOff bool
	// LosesStatus stands for a conflict when the plugin writes an ObjectStore's status. It does not try again.
	LosesStatus bool
	// Intrusions describes each time that a Cluster was told to write into the folder of another.
	Intrusions []string
}

// A Folder is what one server has archived.
type Folder struct {
	// States are the rows after each commit, the oldest first.
	States []State
	// First and Last are the times of its base backups.
	First, Last time.Time
	IsDamaged   bool
	// IsBehind keeps new commits away with no sign of it, as when a server still sends older files.
	IsBehind bool

	// stored is when the last file came.
	stored  time.Time
	writer  string
	version int
}

// A State is the rows from a time on.
type State struct {
	Time time.Time
	Rows string
}

// InstallPlugin adds the plugin, and a stand-in for the program in the archive's Jobs.
func (op *Operator) InstallPlugin(c *kube.Cluster) *Archives {
	op.Archives = &Archives{Buckets: map[string]map[string]*Folder{}}
	c.Controllers = append(c.Controllers, op.Archives.runJobs)
	c.Install(StoreCRD)
	return op.Archives
}

// Commit adds a word to the rows of a Cluster, and returns them.
func Commit(c *kube.Cluster, namespace, cluster, word string) string {
	rows := Data(c, namespace, cluster) + "+" + word
	c.Patch("PersistentVolumeClaim/"+namespace+"/"+cluster+"-1", `metadata: {annotations: {`+annotationData+`: "`+rows+`",
		`+annotationCommitted+`: "`+c.Now.Format(time.RFC3339)+`"}}`)
	return rows
}

// Life returns the folder that a Cluster is told to archive to, or "".
func Life(cluster *structpb.Struct) string {
	return pbstruct.Text(pluginOf(cluster), "parameters", "serverName")
}

func pluginOf(cluster *structpb.Struct) *structpb.Struct {
	for _, plugin := range pbstruct.Items(cluster, "spec", "plugins") {
		return plugin
	}
	return nil
}

func (r *run) sidecar() string {
	if Life(r.cluster) == "" {
		return ""
	}
	return "{name: plugin-barman-cloud}"
}

func hasSidecar(pod *structpb.Struct) bool {
	return len(pbstruct.Items(pod, "spec", "initContainers")) > 0
}

func (r *run) store() *structpb.Struct {
	return r.c.Objects["ObjectStore/"+r.namespace+"/"+pbstruct.Text(pluginOf(r.cluster), "parameters", "barmanObjectName")]
}

// folders is nil if the servers cannot reach their bucket.
func (r *run) folders() map[string]*Folder {
	configuration := pbstruct.Object(r.store(), "spec", "configuration")
	key := pbstruct.Text(configuration, "s3Credentials", "accessKeyId", "name")
	lacksKey := key != "" && r.c.Objects["Secret/"+r.namespace+"/"+key] == nil
	if configuration == nil || lacksKey || r.Archives.IsCutOff {
		return nil
	}
	return r.Archives.bucket(strings.Trim(strings.TrimPrefix(pbstruct.Text(configuration, "destinationPath"), "s3:"), "/"))
}

func (a *Archives) bucket(name string) map[string]*Folder {
	if a.Buckets[name] == nil {
		a.Buckets[name] = map[string]*Folder{}
	}
	return a.Buckets[name]
}

// recovered returns the rows that a Cluster's bootstrap names, or "" if the recovery fails.
func (r *run) recovered() string {
	folder := r.folders()[pbstruct.Text(pbstruct.Items(r.cluster, "spec", "externalClusters")[0], "plugin", "parameters", "serverName")]
	var place int
	_, err := fmt.Sscanf(pbstruct.Text(r.cluster, "spec", "bootstrap", "recovery", "recoveryTarget", "targetLSN"), "0/%X", &place)
	if folder == nil || folder.IsDamaged || err != nil || place >= len(folder.States) {
		return ""
	}
	return folder.States[place].Rows
}

func (r *run) archive() {
	pod, life := r.c.Objects[r.id("Pod", "1")], Life(r.cluster)
	if pbstruct.Text(pod, "status", "phase") != "Running" || r.Archives == nil {
		return
	}
	// Like the real one, it calls archiving good if there is no archive.
	if life == "" || !hasSidecar(pod) {
		r.setCondition("ContinuousArchiving", "True")
		return
	}
	folders, uid := r.folders(), pbstruct.Text(r.cluster, "metadata", "uid")
	if folders == nil {
		r.setCondition("ContinuousArchiving", "False")
		return
	}
	if folders[life] == nil {
		folders[life] = &Folder{writer: uid}
		_, tag, _ := strings.Cut(pbstruct.Text(r.cluster, "spec", "imageName"), ":")
		_, _ = fmt.Sscanf(tag, "%d", &folders[life].version)
	}
	folder := folders[life]
	if folder.writer != uid {
		r.Archives.Intrusions = append(r.Archives.Intrusions, kube.IDOf(r.cluster)+" writes to "+life)
		return
	}
	if r.setCondition("ContinuousArchiving", "True"); folder.IsBehind {
		folder.stored = r.c.Now
		return
	}
	if rows := Data(r.c, r.namespace, r.name); len(folder.States) == 0 || folder.States[len(folder.States)-1].Rows != rows {
		at, err := time.Parse(time.RFC3339, pbstruct.Text(r.c.Objects[r.id("PersistentVolumeClaim", "1")], "metadata", "annotations", annotationCommitted))
		if err != nil {
			at = r.c.Now
		}
		folder.States, folder.stored = append(folder.States, State{at, rows}), r.c.Now.Add(time.Second)
	}
	r.backUp(folder, life)
}

func (r *run) backUp(folder *Folder, life string) {
	if r.c.Objects["ScheduledBackup/"+r.namespace+"/"+r.name] == nil || r.c.Now.Sub(folder.Last) < 24*time.Hour {
		return
	}
	if folder.Last, folder.stored = r.c.Now, r.c.Now.Add(time.Second); folder.First.IsZero() {
		folder.First = folder.Last
	}
	r.setCondition("LastBackupSucceeded", "False")
	if r.setCondition("LastBackupSucceeded", "True"); r.Archives.LosesStatus {
		return
	}
	r.c.Patch(kube.IDOf(r.store()), fmt.Sprintf(`status: {serverRecoveryWindow: {%s: {firstRecoverabilityPoint: %q, lastSuccessfulBackupTime: %q}}}`,
		life, folder.First.Format(time.RFC3339), folder.Last.Format(time.RFC3339)))
}
