// The same as examples/sdk/bundle.cc, through TensorFlow's Go binding.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	tf "github.com/tensorflow/tensorflow/tensorflow/go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func only(model *tf.SavedModel, tensors map[string]tf.TensorInfo) tf.Output {
	for _, tensor := range tensors {
		return model.Graph.Operation(strings.TrimSuffix(tensor.Name, ":0")).Output(0)
	}
	panic("the signature is empty")
}

func main() {
	model := must(tf.LoadSavedModel(os.Args[1], []string{"serve"}, nil))
	signature := model.Signatures["serving_default"]
	input, output := only(model, signature.Inputs), only(model, signature.Outputs)
	for _, row := range os.Args[2:] {
		var x [][]float32
		must(0, json.Unmarshal([]byte("[["+row+"]]"), &x))
		feeds := map[tf.Output]*tf.Tensor{input: must(tf.NewTensor(x))}
		y := must(model.Session.Run(feeds, []tf.Output{output}, nil))
		fmt.Println(strings.Trim(fmt.Sprint(y[0].Value()), "[]"))
	}
}
