package main

import (
	"go/ast"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
)

// listGRPC lists the calls, messages and enums in the descriptors that protoc
// has put in the generated code.
func listGRPC(s *source, out *facts) {
	for p, spec := range nodes[*ast.ValueSpec](s, "") {
		if !strings.HasSuffix(spec.Names[0].Name, "_proto_rawDesc") {
			continue
		}
		raw, _ := p.text(spec.Values[0])
		var file descriptorpb.FileDescriptorProto
		if err := proto.Unmarshal([]byte(raw), &file); err != nil {
			s.fault("%s: %v", spec.Names[0].Name, err)
		}
		stream := map[bool]string{true: "stream "}
		for _, service := range file.GetService() {
			for _, call := range service.GetMethod() {
				out.add("%s.%s/%s(%s%s) %s%s", file.GetPackage(), service.GetName(), call.GetName(),
					stream[call.GetClientStreaming()], call.GetInputType(), stream[call.GetServerStreaming()], call.GetOutputType())
			}
		}
		listMessages(file.GetPackage(), file.GetMessageType(), file.GetEnumType(), out)
	}
}

func listMessages(scope string, messages []*descriptorpb.DescriptorProto, enums []*descriptorpb.EnumDescriptorProto, out *facts) {
	for _, enum := range enums {
		for _, value := range enum.GetValue() {
			out.add("%s.%s %s = %d", scope, enum.GetName(), value.GetName(), value.GetNumber())
		}
	}
	for _, message := range messages {
		name := scope + "." + message.GetName()
		for _, field := range message.GetField() {
			kind := field.GetTypeName()
			if kind == "" {
				kind = strings.ToLower(strings.TrimPrefix(field.GetType().String(), "TYPE_"))
			}
			if field.GetLabel() == descriptorpb.FieldDescriptorProto_LABEL_REPEATED {
				kind = "repeated " + kind
			}
			if field.OneofIndex != nil {
				kind += " in " + message.GetOneofDecl()[field.GetOneofIndex()].GetName()
			}
			out.add("%s %s = %d %s", name, field.GetName(), field.GetNumber(), kind)
		}
		listMessages(name, message.GetNestedType(), message.GetEnumType(), out)
	}
}
