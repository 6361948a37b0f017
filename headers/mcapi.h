/* The Multicore Communications API, version 2.0. A node is a thread, and timeouts are in
 * milliseconds. Any status pointer may be null. */
#ifndef MCAPI_H
#define MCAPI_H

#include "mca.h"
#include "mcapi_impl_spec.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef mca_int_t mcapi_int_t;
typedef mca_int8_t mcapi_int8_t;
typedef mca_int16_t mcapi_int16_t;
typedef mca_int32_t mcapi_int32_t;
typedef mca_int64_t mcapi_int64_t;
typedef mca_uint_t mcapi_uint_t;
typedef mca_uint8_t mcapi_uint8_t;
typedef mca_uint16_t mcapi_uint16_t;
typedef mca_uint32_t mcapi_uint32_t;
typedef mca_uint64_t mcapi_uint64_t;
typedef mca_boolean_t mcapi_boolean_t;
typedef mca_domain_t mcapi_domain_t;
typedef mca_node_t mcapi_node_t;
typedef mca_status_t mcapi_status_t;
typedef mca_timeout_t mcapi_timeout_t;
typedef unsigned int mcapi_port_t;
typedef unsigned int mcapi_priority_t;

#define MCAPI_VERSION 2015
#define MCAPI_TRUE MCA_TRUE
#define MCAPI_FALSE MCA_FALSE
#define MCAPI_NULL MCA_NULL
#define MCAPI_TIMEOUT_IMMEDIATE 0
#define MCAPI_TIMEOUT_INFINITE MCA_INFINITE
#define MCAPI_PORT_ANY (~0U)
#define MCAPI_NODE_INVALID (~0U)
#define MCAPI_DOMAIN_INVALID (~0U)
#define MCAPI_RETURN_VALUE_INVALID (~0U)
#define MCAPI_MAX_STATUS_MSG_LEN 32
#define MCAPI_MAX_PRORITY 0 /* the standard's spelling */
#define MCAPI_IN const
#define MCAPI_OUT

enum mcapi_status_codes {
  MCAPI_SUCCESS = 1,
  MCAPI_PENDING,
  MCAPI_TIMEOUT,
  MCAPI_ERR_PARAMETER,
  MCAPI_ERR_DOMAIN_INVALID,
  MCAPI_ERR_NODE_INVALID,
  MCAPI_ERR_NODE_INITFAILED,
  MCAPI_ERR_NODE_INITIALIZED,
  MCAPI_ERR_NODE_NOTINIT,
  MCAPI_ERR_NODE_FINALFAILED,
  MCAPI_ERR_PORT_INVALID,
  MCAPI_ERR_ENDP_INVALID,
  MCAPI_ERR_ENDP_EXISTS,
  MCAPI_ERR_ENDP_GET_LIMIT,
  MCAPI_ERR_ENDP_DELETED,
  MCAPI_ERR_ENDP_NOTOWNER,
  MCAPI_ERR_ENDP_REMOTE,
  MCAPI_ERR_ATTR_INCOMPATIBLE,
  MCAPI_ERR_ATTR_SIZE,
  MCAPI_ERR_ATTR_NUM,
  MCAPI_ERR_ATTR_VALUE,
  MCAPI_ERR_ATTR_NOTSUPPORTED,
  MCAPI_ERR_ATTR_READONLY,
  MCAPI_ERR_MSG_SIZE,
  MCAPI_ERR_MSG_TRUNCATED,
  MCAPI_ERR_CHAN_OPEN,
  MCAPI_ERR_CHAN_TYPE,
  MCAPI_ERR_CHAN_DIRECTION,
  MCAPI_ERR_CHAN_CONNECTED,
  MCAPI_ERR_CHAN_OPENPENDING,
  MCAPI_ERR_CHAN_CLOSEPENDING,
  MCAPI_ERR_CHAN_NOTOPEN,
  MCAPI_ERR_CHAN_INVALID,
  MCAPI_ERR_PKT_SIZE,
  MCAPI_ERR_TRANSMISSION,
  MCAPI_ERR_PRIORITY,
  MCAPI_ERR_BUF_INVALID,
  MCAPI_ERR_MEM_LIMIT,
  MCAPI_ERR_REQUEST_INVALID,
  MCAPI_ERR_REQUEST_LIMIT,
  MCAPI_ERR_REQUEST_CANCELLED,
  MCAPI_ERR_WAIT_PENDING,
  MCAPI_ERR_GENERAL,
  MCAPI_STATUSCODE_END
};

typedef struct {
  mcapi_uint_t mcapi_version; /* in hexadecimal; the last three digits are the minor version */
  mcapi_uint_t organization_id;
  mcapi_uint_t implementation_version;
  mcapi_uint_t number_of_domains;
  mcapi_uint_t number_of_nodes;
  mcapi_uint_t number_of_ports;
} mcapi_info_t;

/* ---- Attributes ---- */

enum mcapi_node_attribute_numbers { MCAPI_NODE_ATTR_TYPE };
enum mcapi_node_types { MCAPI_NODE_ATTR_TYPE_REGULAR };
typedef mcapi_uint_t mcapi_node_attr_type_t;

enum mcapi_endp_attribute_numbers {
  MCAPI_ENDP_ATTR_TYPE, /* the first three are older than the standard, and not supported */
  MCAPI_ENDP_ATTR_GET_COUNT,
  MCAPI_ENDP_ATTR_GET_SOURCE,
  MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE,
  MCAPI_ENDP_ATTR_BUFFER_TYPE,
  MCAPI_ENDP_ATTR_MEMORY_TYPE,
  MCAPI_ENDP_ATTR_NUM_PRIORITIES,
  MCAPI_ENDP_ATTR_PRIORITY,
  MCAPI_ENDP_ATTR_NUM_SEND_BUFFERS,
  MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS,
  MCAPI_ENDP_ATTR_STATUS,
  MCAPI_ENDP_ATTR_ENDP_STATUS = MCAPI_ENDP_ATTR_STATUS,
  MCAPI_ENDP_ATTR_TIMEOUT,
  MCAPI_ENDP_ATTR_END
};

enum mcapi_endp_buffer_types { MCAPI_ENDP_ATTR_FIFO_BUFFER };

enum mcapi_endp_memory_types {
  MCAPI_ENDP_ATTR_LOCAL_MEMORY,
  MCAPI_ENDP_ATTR_SHARED_MEMORY,
  MCAPI_ENDP_ATTR_REMOTE_MEMORY
};

#define MCAPI_ENDP_ATTR_STATUS_CONNECTED 0x01U
#define MCAPI_ENDP_ATTR_STATUS_OPEN 0x02U
#define MCAPI_ENDP_ATTR_STATUS_OPEN_PENDING 0x04U
#define MCAPI_ENDP_ATTR_STATUS_CLOSE_PENDING 0x08U
#define MCAPI_ENDP_ATTR_STATUS_PKTCHAN 0x10U
#define MCAPI_ENDP_ATTR_STATUS_SCLCHAN 0x20U
#define MCAPI_ENDP_ATTR_STATUS_SEND 0x40U
#define MCAPI_ENDP_ATTR_STATUS_RECEIVE 0x80U

typedef mcapi_uint_t mcapi_endp_attr_max_payload_size_t;
typedef mcapi_uint_t mcapi_endp_attr_buffer_type_t;
typedef mcapi_uint_t mcapi_endp_attr_memory_type_t;
typedef mcapi_uint_t mcapi_endp_attr_num_priorities_t;
typedef mcapi_uint_t mcapi_endp_attr_priority_t;
typedef mcapi_uint_t mcapi_endp_attr_num_send_buffers_t;
typedef mcapi_uint_t mcapi_endp_attr_num_recv_buffers_t;
typedef mcapi_uint_t mcapi_endp_attr_status_t;
typedef mcapi_uint_t mcapi_endp_attr_timeout_t;

/* ---- Nodes ---- */

void mcapi_initialize(mcapi_domain_t domain_id, mcapi_node_t node_id,
                      const mcapi_node_attributes_t *attributes, const mcapi_param_t *parameters,
                      mcapi_info_t *info, mcapi_status_t *status);
void mcapi_finalize(mcapi_status_t *status);
mcapi_domain_t mcapi_domain_id_get(mcapi_status_t *status);
mcapi_node_t mcapi_node_id_get(mcapi_status_t *status);
void mcapi_node_init_attributes(mcapi_node_attributes_t *attributes, mcapi_status_t *status);
void mcapi_node_set_attribute(mcapi_node_attributes_t *attributes, mcapi_uint_t number,
                              const void *value, size_t size, mcapi_status_t *status);
void mcapi_node_get_attribute(mcapi_domain_t domain_id, mcapi_node_t node_id, mcapi_uint_t number,
                              void *value, size_t size, mcapi_status_t *status);

/* ---- Endpoints ---- */

mcapi_endpoint_t mcapi_endpoint_create(mcapi_port_t port, mcapi_status_t *status);
void mcapi_endpoint_get_i(mcapi_domain_t domain_id, mcapi_node_t node_id, mcapi_port_t port,
                          mcapi_endpoint_t *endpoint, mcapi_request_t *request,
                          mcapi_status_t *status);
mcapi_endpoint_t mcapi_endpoint_get(mcapi_domain_t domain_id, mcapi_node_t node_id,
                                    mcapi_port_t port, mcapi_timeout_t timeout,
                                    mcapi_status_t *status);
void mcapi_endpoint_delete(mcapi_endpoint_t endpoint, mcapi_status_t *status);
void mcapi_endpoint_get_attribute(mcapi_endpoint_t endpoint, mcapi_uint_t number, void *value,
                                  size_t size, mcapi_status_t *status);
void mcapi_endpoint_set_attribute(mcapi_endpoint_t endpoint, mcapi_uint_t number, const void *value,
                                  size_t size, mcapi_status_t *status);

/* ---- Messages ---- */

void mcapi_msg_send_i(mcapi_endpoint_t from, mcapi_endpoint_t to, const void *buffer, size_t size,
                      mcapi_priority_t priority, mcapi_request_t *request, mcapi_status_t *status);
void mcapi_msg_send(mcapi_endpoint_t from, mcapi_endpoint_t to, const void *buffer, size_t size,
                    mcapi_priority_t priority, mcapi_status_t *status);
void mcapi_msg_recv_i(mcapi_endpoint_t endpoint, void *buffer, size_t size,
                      mcapi_request_t *request, mcapi_status_t *status);
void mcapi_msg_recv(mcapi_endpoint_t endpoint, void *buffer, size_t size, size_t *received,
                    mcapi_status_t *status);
mcapi_uint_t mcapi_msg_available(mcapi_endpoint_t endpoint, mcapi_status_t *status);

/* ---- Packet channels ---- */

void mcapi_pktchan_connect_i(mcapi_endpoint_t from, mcapi_endpoint_t to, mcapi_request_t *request,
                             mcapi_status_t *status);
void mcapi_pktchan_recv_open_i(mcapi_pktchan_recv_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status);
void mcapi_pktchan_send_open_i(mcapi_pktchan_send_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status);
void mcapi_pktchan_send_i(mcapi_pktchan_send_hndl_t handle, const void *buffer, size_t size,
                          mcapi_request_t *request, mcapi_status_t *status);
void mcapi_pktchan_send(mcapi_pktchan_send_hndl_t handle, const void *buffer, size_t size,
                        mcapi_status_t *status);
void mcapi_pktchan_recv_i(mcapi_pktchan_recv_hndl_t handle, void **buffer, mcapi_request_t *request,
                          mcapi_status_t *status);
void mcapi_pktchan_recv(mcapi_pktchan_recv_hndl_t handle, void **buffer, size_t *received,
                        mcapi_status_t *status);
mcapi_uint_t mcapi_pktchan_available(mcapi_pktchan_recv_hndl_t handle, mcapi_status_t *status);
void mcapi_pktchan_release(const void *buffer, mcapi_status_t *status);
mcapi_boolean_t mcapi_pktchan_release_test(const void *buffer, mcapi_status_t *status);
void mcapi_pktchan_recv_close_i(mcapi_pktchan_recv_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status);
void mcapi_pktchan_send_close_i(mcapi_pktchan_send_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status);

/* ---- Scalar channels ---- */

void mcapi_sclchan_connect_i(mcapi_endpoint_t from, mcapi_endpoint_t to, mcapi_request_t *request,
                             mcapi_status_t *status);
void mcapi_sclchan_recv_open_i(mcapi_sclchan_recv_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status);
void mcapi_sclchan_send_open_i(mcapi_sclchan_send_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status);
void mcapi_sclchan_send_uint8(mcapi_sclchan_send_hndl_t handle, mcapi_uint8_t value,
                              mcapi_status_t *status);
void mcapi_sclchan_send_uint16(mcapi_sclchan_send_hndl_t handle, mcapi_uint16_t value,
                               mcapi_status_t *status);
void mcapi_sclchan_send_uint32(mcapi_sclchan_send_hndl_t handle, mcapi_uint32_t value,
                               mcapi_status_t *status);
void mcapi_sclchan_send_uint64(mcapi_sclchan_send_hndl_t handle, mcapi_uint64_t value,
                               mcapi_status_t *status);
mcapi_uint8_t mcapi_sclchan_recv_uint8(mcapi_sclchan_recv_hndl_t handle, mcapi_status_t *status);
mcapi_uint16_t mcapi_sclchan_recv_uint16(mcapi_sclchan_recv_hndl_t handle, mcapi_status_t *status);
mcapi_uint32_t mcapi_sclchan_recv_uint32(mcapi_sclchan_recv_hndl_t handle, mcapi_status_t *status);
mcapi_uint64_t mcapi_sclchan_recv_uint64(mcapi_sclchan_recv_hndl_t handle, mcapi_status_t *status);
mcapi_uint_t mcapi_sclchan_available(mcapi_sclchan_recv_hndl_t handle, mcapi_status_t *status);
void mcapi_sclchan_recv_close_i(mcapi_sclchan_recv_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status);
void mcapi_sclchan_send_close_i(mcapi_sclchan_send_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status);

/* ---- Requests and status codes ---- */

mcapi_boolean_t mcapi_test(mcapi_request_t *request, size_t *size, mcapi_status_t *status);
mcapi_boolean_t mcapi_wait(mcapi_request_t *request, size_t *size, mcapi_timeout_t timeout,
                           mcapi_status_t *status);
mcapi_uint_t mcapi_wait_any(size_t count, mcapi_request_t *requests, size_t *size,
                            mcapi_timeout_t timeout, mcapi_status_t *status);
void mcapi_cancel(mcapi_request_t *request, mcapi_status_t *status);
char *mcapi_display_status(mcapi_status_t status, char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
