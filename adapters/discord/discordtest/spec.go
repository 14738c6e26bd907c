package discordtest

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// loadSpec returns the schema of each route's body, or none if $ACPBOT_SPECS is unset.
var loadSpec = sync.OnceValues(func() (map[string]*jsonschema.Schema, error) {
	schemas, dir := map[string]*jsonschema.Schema{}, os.Getenv("ACPBOT_SPECS")
	if dir == "" {
		return schemas, nil
	}
	compiler := jsonschema.NewCompiler()
	for _, rt := range routes {
		if rt.method != "POST" && rt.method != "PATCH" || strings.HasSuffix(rt.path, "/typing") {
			continue
		}
		pointer := "#/paths/" + url.PathEscape(strings.ReplaceAll(rt.path, "/", "~1")) + "/" + strings.ToLower(rt.method)
		schema, err := compiler.Compile(filepath.Join(dir, "discord", "openapi.json") + pointer + "/requestBody/content/application~1json/schema")
		if err != nil {
			return nil, fmt.Errorf("reading Discord's OpenAPI document from $ACPBOT_SPECS: %w", err)
		}
		schemas[rt.method+rt.path] = schema
	}
	return schemas, nil
})

func checkSpec(rt route, body []byte) error {
	schemas, _ := loadSpec() // New has reported an error.
	schema := schemas[rt.method+rt.path]
	if schema == nil {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		return invalid("%.1500v in %.500s", err, body)
	}
	return nil
}
