package rds

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/installation"
)

// A database is found again by these names, so no result of this file may ever change.

const (
	// The provider's IAM policy covers only names that start like this.
	namePrefix = "pgdb"
	// RDS allows 63 characters, and the final snapshot's name needs 15 of them.
	maxName = 48
)

// nameInAWS returns the name of a new database's instance, and of its three groups.
func nameInAWS(id string, o *order.Order) string {
	// RDS refuses two hyphens in a row.
	words := strings.FieldsFunc(namePrefix+"-"+o.Namespace+"-"+o.Name, func(r rune) bool { return r == '-' })
	readable := strings.Join(words, "-")
	readable = readable[:min(len(readable), maxName-installation.HashLength-1)]
	return strings.TrimRight(readable, "-") + "-" +
		installation.Hash("database", installation.Scope(id, o.UID), o.Namespace, o.Name)
}

// finalSnapshotName differs for each order of one name. RDS refuses a deletion if the snapshot exists.
func finalSnapshotName(instance string, o *order.Order) string {
	return instance + "-final-" + installation.Hash("snapshot", o.UID)[:8]
}

// installationTag returns the value of the tag that an installation's resources have, or "" for none.
func installationTag(id string) string {
	if id == "" {
		return ""
	}
	return installation.Tag(id)
}

func objectName(o *order.Order, key string) string {
	if client, isRule := clientOf(key); isRule {
		return o.Name + "-pg-" + client
	}
	return o.Name + "-pg"
}

// The provider writes both of these Secrets, and the Instance owns them.
func passwordSecretName(o *order.Order) string   { return o.Name + "-pg-password" }
func connectionSecretName(o *order.Order) string { return o.Name + "-pg-connection" }
