package report

import (
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"regexp"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/plot"
)

//go:embed web/src/*.html web/src/*.css web/src/*.js
var sources embed.FS

var importStatement = regexp.MustCompile(`(?m)^import [^;]*;`)

func pageTemplate() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"styles": func() template.CSS { return template.CSS(joinSources("*.css")) },
		// The modules become one, so their top-level names must differ, and none may use another's while it loads.
		"script":  func() template.JS { return template.JS(importStatement.ReplaceAllString(joinSources("*.js"), "")) },
		"chart":   func(chart plot.Chart) template.HTML { return template.HTML(chart.HTML()) }, // which escapes its text
		"base64":  func(data []byte) template.HTML { return template.HTML(base64.StdEncoding.EncodeToString(data)) },
		"grouped": grouped,
		"prose":   func(text string) []string { return strings.Split(text, commandMark) },
		"odd":     func(i int) bool { return i%2 == 1 },
	}).ParseFS(sources, "web/src/page.html"))
}

// joinSources cannot fail, as the files are embedded.
func joinSources(pattern string) string {
	var joined strings.Builder
	paths, _ := fs.Glob(sources, "web/src/"+pattern)
	for _, path := range paths {
		text, _ := sources.ReadFile(path)
		joined.Write(text)
	}
	return joined.String()
}
