import { type ReactNode, useState } from 'react';
import { call } from '../api';
import { Button } from '../ui/button';
import { TextField } from '../ui/fields';
import { Form } from '../ui/form';
import { Panel } from '../ui/panel';
import { toast, toastError } from '../ui/toast';

export function LoginForm({ address }: { address: string }): ReactNode {
  const [user, setUser] = useState('');
  const [password, setPassword] = useState('');
  async function save(): Promise<void> {
    const login = [user.trim(), password].map(encodeURIComponent).join(':');
    await call('cluster.login', { url: address.replace('//', `//${login}@`) });
    setPassword('');
    toast('Login saved');
  }
  return (
    <Panel
      title={`Login for ${address}`}
      help="Used when a run starts or resumes. It is kept in a file that only you can read, never in a run's folder."
    >
      <Form className="row" onSubmit={() => save().catch(toastError)}>
        <TextField inline label="User" placeholder="default" value={user} onChange={setUser} />
        <TextField inline label="Password" type="password" value={password} onChange={setPassword} />
        <Button type="submit" disabled={!password}>
          Save login
        </Button>
      </Form>
    </Panel>
  );
}
