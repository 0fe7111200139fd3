import { clone, create } from '@bufbuild/protobuf';
import {
  type DescriptorProto,
  DescriptorProtoSchema,
  type EnumDescriptorProto,
  type FileDescriptorProto,
  type FileDescriptorSet,
  OneofDescriptorProtoSchema,
} from '@bufbuild/protobuf/wkt';

function mergeEnums(targets: EnumDescriptorProto[], additions: EnumDescriptorProto[]): void {
  for (const addition of additions) {
    const target = targets.find(({ name }) => name === addition.name);
    if (!target) targets.push(addition);
    else target.value.push(...addition.value.filter((value) => !target.value.some(({ name }) => name === value.name)));
  }
}

function mergeMessage(target: DescriptorProto, addition: DescriptorProto, overlayPackage: string, into: string): void {
  for (const field of addition.field) {
    const existing = target.field.find(({ name }) => name === field.name);
    if (existing) {
      existing.options = field.options;
      continue;
    }
    if (field.typeName.startsWith(`.${overlayPackage}.`)) field.typeName = field.typeName.replace(overlayPackage, into);
    if (field.proto3Optional) {
      field.oneofIndex = target.oneofDecl.push(create(OneofDescriptorProtoSchema, { name: `_${field.name}` })) - 1;
    }
    target.field.push(field);
  }
  mergeEnums(target.enumType, addition.enumType);
  mergeMessages(target.nestedType, addition.nestedType, overlayPackage, into);
}

function mergeMessages(
  targets: DescriptorProto[],
  additions: DescriptorProto[],
  overlayPackage: string,
  into: string,
): void {
  for (const addition of additions) {
    let target = targets.find(({ name }) => name === addition.name);
    if (!target)
      targets.push((target = create(DescriptorProtoSchema, { name: addition.name, options: addition.options })));
    mergeMessage(target, clone(DescriptorProtoSchema, addition), overlayPackage, into);
  }
}

/**
 * Merges an overlay into a package. New messages, fields and enum values are added; a field that exists takes the
 * overlay's options, which is how behaviours are corrected. An empty message in the overlay stands for the real one.
 */
export function applyOverlay(set: FileDescriptorSet, overlay: FileDescriptorProto, into: string): void {
  const files = set.file.filter((file) => file.package === into);
  const defining = (name: string): FileDescriptorProto | undefined =>
    files.find((file) => [...file.messageType, ...file.enumType].some((type) => type.name === name));
  // New types go in the earliest file that the overlay touches, where the later ones can see them.
  const home = files.find((file) => overlay.messageType.some(({ name }) => defining(name) === file)) ?? files[0]!;
  for (const message of overlay.messageType) {
    mergeMessages((defining(message.name) ?? home).messageType, [message], overlay.package, into);
  }
  for (const added of overlay.enumType) mergeEnums((defining(added.name) ?? home).enumType, [added]);
  const missing = overlay.dependency.filter((name) => !home.dependency.includes(name));
  home.dependency.push(...missing);
  // A registry wants each file after its imports.
  const first = set.file.filter((file) => file.name.startsWith('google/protobuf/'));
  set.file = [...new Set([...first, ...set.file])];
}
