import {
  create,
  type DescMessage,
  fromBinary,
  fromJson,
  type JsonValue,
  type Registry,
  toBinary,
  toJson,
} from '@bufbuild/protobuf';
import type { FieldMask } from '@bufbuild/protobuf/wkt';
import { ApiError } from '../../api/api-error.ts';
import type { JsonObject } from '../../api/json.ts';

export function decodeMessage(registry: Registry, type: DescMessage, bytes: Uint8Array): JsonObject {
  try {
    const message = fromBinary(type, bytes) as JsonObject & ReturnType<typeof create>;
    // The library refuses to print a mask whose paths are not all snake case, but map keys may be anything.
    const masks: JsonObject = {};
    for (const { message: of, localName, jsonName } of type.fields) {
      if (of?.typeName !== 'google.protobuf.FieldMask') continue;
      masks[jsonName] = (message[localName] as FieldMask | undefined)?.paths.join(',');
      message[localName] = undefined;
    }
    return { ...(toJson(type, message, { registry }) as JsonObject), ...masks };
  } catch (error) {
    throw new ApiError('INVALID_ARGUMENT', `The request is not a valid ${type.typeName}: ${(error as Error).message}`);
  }
}

export function encodeMessage(registry: Registry, type: DescMessage, json: object): Buffer {
  const bytes = toBinary(type, fromJson(type, json as JsonValue, { registry }));
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
