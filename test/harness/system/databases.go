package system

import (
	"regexp"

	"example.com/platform/function-objectbucket/test/harness/project"
)

func imageIn(page, before string) string {
	return regexp.MustCompile(before + ".*?`(.+?)`").FindStringSubmatch(string(project.Page(page)))[1]
}

// PostgresImage returns the server's image that the manual names as the default.
func PostgresImage() string { return imageIn("postgresdatabase.md", "default images ") }

// Of PostgreSQL, the cluster can pull only version 18.
func (p *Platform) publishDatabaseImages() {
	p.PublishCloudNativePG()
	p.PublishPostgres(PostgresImage(), "docker.io/library/postgres:18")
	p.PublishRestic(imageIn("backupschedule.md", "`resticImage` "), "restic")
}
